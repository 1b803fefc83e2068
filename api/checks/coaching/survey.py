"""A small model that does not know what a project holds guesses a file, and then creates it. So Tandem looks first.

The model is shown what was found as part of the request. Calls that it saw in its history, it would imitate.
"""

import posixpath
import re
import secrets
from dataclasses import replace

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ChatRequest, Tool, ToolCall
from tandem.api.checks.check import Check
from tandem.api.checks.small.looks import may_be_secret, tool_of
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import FORBIDS
from tandem.api.reading.results import Step
from tandem.api.reading.tools import command_argument, path_argument
from tandem.api.reading.words import own_words
from tandem.packages.note import defused

MAX_LISTED = 60
MAX_READ = 10
MAX_READ_BYTES = 4_000
# `-ls` gives sizes without `-exec`, for which clients ask the user.
LISTING = (
    r"find . -maxdepth 4 \( -name '.?*' -o -name node_modules -o -name __pycache__ \) -prune"
    f" -o -type f -ls | head -n {MAX_LISTED}"
)
_ID = "call_survey"
_LISTED = re.compile(r"^(?: *\S+ +){6}(\d{1,15}) +(?:\S+ +){3}\./(.+)$", re.MULTILINE)  # its size and its path
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|[ \"\\])")


def _call(tool: Tool, argument: str | None, value: str) -> ToolCall:
    return ToolCall(_ID + secrets.token_hex(9), tool.name, to_json({argument: value}))


def is_own(call: ToolCall) -> bool:
    return call.id.startswith(_ID)


def _unescaped(path: str) -> str:
    written = path.encode(errors="replace")
    plain = _ESCAPE.sub(lambda found: bytes([int(found[1], 8)]) if found[1].isdigit() else found[1], written)
    return plain.decode(errors="replace")


def _sizes(listing: Step) -> dict[str, int]:
    found = _LISTED.findall(listing.message.text)[:MAX_LISTED]
    return dict(sorted((_unescaped(path), int(size)) for size, path in found))


def _worth_reading(sizes: dict[str, int], ledger: Ledger) -> list[str]:
    """The files that the request names, or else a whole project that is small. Standing rules may forbid one."""
    opening = ledger.request.messages[: ledger.spoken_at + 1]
    rules = "\n".join(message.text.replace(ledger.task, "") for message in opening)
    harmless = [path for path in sizes if not may_be_secret(path) and posixpath.basename(path) not in rules]
    named = [path for path in harmless if posixpath.basename(path) in ledger.task]
    for paths in (named, harmless):
        if paths and len(paths) <= MAX_READ and sum(sizes[path] for path in paths) <= MAX_READ_BYTES:
            return paths
    return []


def survey(ledger: Ledger) -> tuple[ToolCall, ...]:
    """First a listing, and then reads. What a user has forbidden may be just that, so then there is neither."""
    shell, reader = tool_of(ledger, "shell"), tool_of(ledger, "read")
    if not shell or not (tool_of(ledger, "write") or tool_of(ledger, "edit")):
        return ()
    if not any(message.role == "assistant" for message in ledger.request.messages):
        is_wanted = ledger.task and not ledger.task_has(FORBIDS)
        return (_call(shell, command_argument(shell), LISTING),) if is_wanted else ()
    if not reader or len(ledger.steps) != 1 or not is_own(ledger.steps[0].call):
        return ()
    paths = _worth_reading(_sizes(ledger.steps[0]), ledger)
    return tuple(_call(reader, path_argument(reader), path) for path in paths)


def overview(paths: list[str], texts: dict[str, str]) -> str:
    parts = [f"The project's files: {', '.join(paths)}{', and more' if len(paths) == MAX_LISTED else ''}"]
    parts += [f"{path} holds:\n```\n{text}\n```" for path, text in texts.items()]
    return defused("\n\n".join(parts))


def folded(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """Takes the survey's calls out of the history, and puts what they found before the user's words."""
    steps = [step for step in ledger.past if is_own(step.call)]
    if not steps or steps[0].kind != "shell" or any(step.result.is_denied for step in steps):
        return None
    listing, *reads = steps
    if listing.failed and not _sizes(listing):  # a hook or a rule may have said why
        return None
    places = {step.place for step in steps}
    messages = [
        message
        for place, message in enumerate(request.messages)
        if place not in places and not (message.tool_calls and all(map(is_own, message.tool_calls)))
    ]
    asked_at = next((place for place in reversed(range(listing.place)) if request.messages[place].role == "user"), None)
    if asked_at is not None and (paths := list(_sizes(listing))):
        found = overview(paths, {step.path: step.result.output for step in reads if not step.failed})
        found += "".join(dict.fromkeys(step.result.reminders for step in steps))
        before, words, after = messages[asked_at].text.rpartition(own_words(messages[asked_at]) or "\0")
        messages[asked_at] = replace(messages[asked_at], text=f"{before}{found}\n\n{words}{after}")
    return replace(request, messages=tuple(messages))


CHECK = Check(
    "survey",
    "Opens a chat on a project with a list of its files, and reads a few.",
    whom="coached",
    prepare=folded,
    look=survey,
)
