"""Finds calls that a model wrote as text: bare, fenced, or in another dialect's markup."""

import contextlib
import json
import re
from collections.abc import Mapping
from typing import Any

import regex

from tandem.actors.chat.dialects import hermes
from tandem.actors.chat.dialects.lfm import Lfm
from tandem.actors.chat.dialects.output import OutputParser
from tandem.actors.chat.dialects.registry import DIALECTS
from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.events import joined_calls
from tandem.actors.chat.request import Tool, ToolCall, new_call_id
from tandem.api.checks.check import Proposal
from tandem.api.checks.repair.loose_json import read_loosely
from tandem.api.checks.repair.mend_calls import tool_named

MAX_TEXT_CHARS = 200_000

_MAX_AMONG_CHARS = 8_000
_MAX_LINE_CHARS = 200
_FUNCTION = "<function="
OPENINGS = (*sorted({opening for kind in DIALECTS for opening in kind.openings if opening[0] != " "}), _FUNCTION)
# How an answer begins that may be a call from end to end.
BARE_START = regex.compile(
    r"""\s{0,16}(?:```\w{0,12}\s{1,8})?(?:\[\s{0,8})?(?:\{\s{0,16}["']|(?P<name>[\w.-]{1,64})\()"""
    r"|\s{0,16}```\w{0,12}\s{1,8}<(?:tool|function)"
)
# A call in JSON after a whole sentence. After a colon it is an example.
BARE_CALL = regex.compile(r'(?<=[.!\u3002]\s{0,8})\{\s{0,16}"name"')
# One that begins a line. `names` are the tools'.
LINE_CALL = r'(?<=\n)\{\s{0,16}"name":\s{0,2}"\L<names>"'

_OPENING_OR_FENCE = re.compile("|".join(["```", *map(re.escape, OPENINGS)]))
_FENCED = re.compile(r"```\w*\n(.*)```", re.DOTALL)
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")


def calls_in(text: str, tools: Mapping[str, Tool]) -> Proposal | None:
    """The words before the calls, and the calls. None: the text is words."""
    if len(text) > MAX_TEXT_CHARS:
        return None
    whole = unfenced(text)
    if calls := _json_calls(whole, tools, bare=True) or _python_calls(whole, tools):
        return Proposal("", calls)
    if whole.startswith(OPENINGS):
        text = whole
    start = markup_start(text)
    if start is not None and not _goes_on_after(text) and (calls := _marked_calls(text[start:], tools)):
        return Proposal(text[:start].rstrip(), calls)
    bare = BARE_CALL.search(text) if start is None and "```" not in text else None
    body = text[bare.start() :].strip() if bare else ""  # it may lack only its opening tag
    if bare and (calls := _json_calls(body.removesuffix(hermes.CLOSE), tools, bare=not body.endswith(hermes.CLOSE))):
        return Proposal(text[: bare.start()].rstrip(), calls)
    return None


def ends_in_a_colon(text: str) -> bool:
    """Then a call that follows is an example."""
    return text.rstrip(" \n*_").endswith((":", "\N{FULLWIDTH COLON}"))


def markup_start(text: str) -> int | None:
    """An opening in a code fence, in a quotation or in the middle of a sentence is an example."""
    in_fence = False
    for found in _OPENING_OR_FENCE.finditer(text):
        line = text[max(0, found.start() - _MAX_LINE_CHARS) : found.start()].rpartition("\n")[2].strip()
        if found[0] == "```":
            in_fence = not in_fence
        elif not in_fence and not line.startswith(">") and (not line or line.endswith((".", "!", ">"))):
            return found.start()
    return None


def _goes_on_after(text: str) -> bool:
    """A model that means a call stops to wait for its result."""
    _, closed, after = text.rpartition(hermes.CLOSE)
    return bool(closed and after.strip()) and not after.lstrip().startswith(OPENINGS)


def attempts_a_call(text: str) -> bool:
    start = markup_start(text)
    return start is not None and not _goes_on_after(text) and any(mark in text[start + 2 :] for mark in "{<[(")


def unfenced(text: str) -> str:
    found = _FENCED.fullmatch(text.strip())
    return (found[1] if found else text).strip()


def _marked_calls(text: str, tools: Mapping[str, Tool]) -> tuple[ToolCall, ...]:
    if text.startswith(_FUNCTION):
        text = hermes.OPEN + text
    if calls := _tagged_json_calls(text, tools):
        return calls
    for kind in DIALECTS:
        if text.startswith(kind.openings):
            delta = OutputParser(kind(), tools=list(tools.values())).feed(text, last=True)
            if delta.tool_calls and markup_start(delta.content) is None:
                return tuple(ToolCall(call.id, call.name, call.arguments) for call in joined_calls([delta]))
    return ()


def _tagged_json_calls(text: str, tools: Mapping[str, Tool]) -> tuple[ToolCall, ...]:
    """All of them, or none."""
    calls: list[ToolCall] = []
    for block in text.split(hermes.OPEN)[1:]:
        body, closed, _ = block.partition(hermes.CLOSE)
        body = unfenced(body)
        found = _json_calls(body, tools, bare=False)
        if not found and closed and body.endswith("}"):  # the tag says that the call was not cut
            found = _json_calls(body + "}", tools, bare=False)
        if not found:
            return ()
        calls += found
    return tuple(calls)


def _json_calls(text: str, tools: Mapping[str, Tool], *, bare: bool) -> tuple[ToolCall, ...]:
    """Without tags, only a known tool's name tells a call from an answer in JSON."""
    if not text.startswith(("{", "[")):
        return ()
    value, _ = read_loosely(text)
    if value is None:
        value = [read_loosely(line)[0] for line in text.splitlines() if line.strip()]
    if isinstance(value, dict) and set(value) == {"tool_calls"}:
        value = value["tool_calls"]
    calls = [_json_call(item, tools) for item in (value if isinstance(value, list) else [value])]
    if any(call is None or (bare and tool_named(call.name, tools) is None) for call in calls):
        return ()
    return tuple(filter(None, calls))


def _json_call(value: Any, tools: Mapping[str, Tool]) -> ToolCall | None:
    if isinstance(value, dict) and isinstance(value.get("function"), dict):
        value = value["function"]
    if not isinstance(value, dict) or not isinstance(value.get("name"), str):
        return None
    others = {key: item for key, item in value.items() if key not in ("name", "type", "id")}
    tool = tool_named(value["name"], tools)
    if len(others) == 1 and next(iter(others)) in _ARGUMENT_KEYS:
        (arguments,) = others.values()
    elif not others or (tool and others.keys() <= tool.properties.keys()):
        arguments = others
    else:  # such as a tool's own description
        return None
    return ToolCall(new_call_id(), value["name"], arguments if isinstance(arguments, str) else to_json(arguments or {}))


def _python_calls(text: str, tools: Mapping[str, Tool]) -> tuple[ToolCall, ...]:
    listed = text if text.startswith("[") else f"[{text}]"
    if listed[1:].partition("(")[0].strip() not in tools:
        return ()
    delta = OutputParser(Lfm(), tools=list(tools.values())).feed(Lfm.openings[0] + listed, last=True)
    if delta.content:
        return ()
    return tuple(ToolCall(call.id, call.name, call.arguments) for call in joined_calls([delta]))


def json_calls_among(text: str, tools: Mapping[str, Tool]) -> list[tuple[slice, ToolCall]]:
    """Wherever they stand, each with its place."""
    calls: list[tuple[slice, ToolCall]] = []
    for found in re.finditer(r'\{\s{0,16}"name"', text[:_MAX_AMONG_CHARS]):
        with contextlib.suppress(ValueError, RecursionError):
            place = slice(found.start(), json.JSONDecoder().raw_decode(text, found.start())[1])
            calls += [(place, call) for call in _json_calls(text[place], tools, bare=True)]
    return calls
