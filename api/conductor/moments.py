"""The moments at which a package is needed, read off the latest calls and their results."""

import re

from tandem.actors.chat import ChatRequest
from tandem.api.conductor.abilities import abilities_of, path_argument
from tandem.api.conductor.outcome import latest_runs, read_run
from tandem.packages.package import Moment

_PAGE = re.compile(r"[^\n]{1,300}\.html?", re.IGNORECASE)
_OF_A_TEST = re.compile(r"\b[1-9]\d* (?:tests? )?fail(?:ed|ing|ures?)\b|AssertionError|^(?:--- )?FAIL", re.MULTILINE)


def written_page(request: ChatRequest) -> str | None:
    """Its path, if the latest answer wrote one."""
    writers = {tool.name: path_argument(tool) for tool in request.tools if "file_write" in abilities_of(tool)}
    results = {}
    for message in reversed(request.messages):
        if message.role == "tool":
            results[message.tool_call_id] = message.text
        elif message.role == "assistant":
            for call in message.tool_calls:
                if call.name in writers and call.id in results and not read_run(results[call.id]).failed:
                    path = str(call.parsed_arguments().get(writers[call.name] or ""))
                    if _PAGE.fullmatch(path):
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
