"""The moments at which a package is needed, read off the latest calls and their results."""

import re

from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.api.facts.abilities import abilities_of, command_argument, path_argument
from tandem.api.facts.runs import latest_runs, read_run
from tandem.packages.package import Moment

_PAGE = re.compile(r"[^\n]{1,300}\.html?", re.IGNORECASE)
_REDIRECT_TO_A_PAGE = re.compile(r"""(?:>|\btee) *["']?([\w./-]{1,300}\.html?)\b""")
_OF_A_TEST = re.compile(r"\b[1-9]\d* (?:tests? )?fail(?:ed|ing|ures?)\b|AssertionError|^(?:--- )?FAIL", re.MULTILINE)


def _page_of(call: ToolCall, path_key: str | None, command_key: str | None) -> str | None:
    if path_key and _PAGE.fullmatch(path := str(call.parsed_arguments().get(path_key))):
        return path
    if command_key:
        first_line = str(call.parsed_arguments().get(command_key)).partition("\n")[0]
        if redirect := _REDIRECT_TO_A_PAGE.search(first_line):
            return redirect[1]
    return None


def written_page(request: ChatRequest) -> str | None:
    """Its path, if the latest answer wrote one."""
    writers = {tool.name: path_argument(tool) for tool in request.tools if "file_write" in abilities_of(tool)}
    shells = {tool.name: command_argument(tool) for tool in request.tools if "shell" in abilities_of(tool)}
    results = {}
    for message in reversed(request.messages):
        if message.role == "tool":
            results[message.tool_call_id] = message.text
        elif message.role == "assistant":
            for call in message.tool_calls:
                path = _page_of(call, writers.get(call.name), shells.get(call.name))
                if path and call.id in results and not read_run(results[call.id]).failed:
                    return path
            break
    return None


def moments(request: ChatRequest) -> frozenset[Moment]:
    found: set[Moment] = set()
    if written_page(request):
        found.add("page_written")
    if any(run.failed and _OF_A_TEST.search(run.text) for run in latest_runs(request)):
        found.add("test_failed")
    return frozenset(found)
