"""Whether a call is one of those that a pattern names: surely, or perhaps, where Tandem cannot tell."""

import json
from collections.abc import Iterator
from fnmatch import fnmatchcase

from tandem.api.checks.rules.commands import programs_named
from tandem.api.checks.rules.paths import changes_named, changes_outside, mentions
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import DESTROYS, LOOKS, MAY_DESTROY
from tandem.api.reading.sentences import described
from tandem.packages.patterns import pattern_of

# The place of a program in the call's line, or after the last one for the call as a whole; and whether that is sure.
Matches = Iterator[tuple[int, bool]]


def _has_argument(action: Action, wanted: str) -> bool:
    """`a.b=1` reaches into an object, and any item of a list will do."""
    path, _, glob = wanted.partition("=")
    values: list[object] = [action.arguments]
    for key in path.split("."):
        values = [value[key] for value in values if isinstance(value, dict) and key in value]
        values = [item for value in values for item in (value if isinstance(value, list) else [value])]
    texts = (value if isinstance(value, str) else json.dumps(value) for value in values)
    return any(fnmatchcase(text.strip().casefold(), glob.casefold()) for text in texts)


def _is_the_tool(name: str, wanted: str) -> bool:
    """Clients put an MCP server's name before its tool's."""
    return any(fnmatchcase(name.casefold(), prefix + wanted.casefold()) for prefix in ("", "*__", "mcp_*_"))


def _with_effect(ledger: Ledger, action: Action, wanted: str) -> Matches:
    programs, known = action.line.programs, ledger.known_effect(action)
    if ledger.owners_effect(action) is None:
        named = (wanted, "destroys") if action.kind == "shell" else ("destroys",)
        yield from ((place, program.is_sure) for place, program in enumerate(programs) if program.effect in named)
        if action.kind == "shell" and known == action.line.effect:
            return
    if known in (wanted, "destroys"):
        yield len(programs), True
    elif known is None and not ledger.meanings.has(LOOKS, text := described(action.tool)):
        may_destroy = ledger.meanings.has(MAY_DESTROY, text)
        if wanted == "changes" or may_destroy is not False:
            yield len(programs), bool(ledger.meanings.has(DESTROYS, text))


def matches(ledger: Ledger, action: Action, calls: str) -> Matches:
    pattern = pattern_of(calls)
    if pattern.kind == "outside":
        yield from changes_outside(ledger, action, [folder for (folder,) in pattern.choices[1:]])
    for words in pattern.choices:
        if pattern.kind == "command":
            yield from programs_named(action.line, words)
        elif pattern.kind == "file":
            yield from changes_named(ledger, action, words[0])
        elif pattern.kind == "path":
            yield from mentions(ledger, action, words[0])
        elif pattern.kind == "effect":
            yield from _with_effect(ledger, action, words[0])
        elif pattern.kind == "tool" and _is_the_tool(action.call.name, words[0]):
            yield from [(len(action.line.programs), True)] * all(_has_argument(action, one) for one in words[1:])


def is_named(ledger: Ledger, action: Action, calls: str) -> bool | None:
    """None where Tandem cannot tell."""
    named: bool | None = False
    for _, is_sure in matches(ledger, action, calls):
        if is_sure:
            return True
        named = None
    return named
