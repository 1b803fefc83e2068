"""A structural reading of tool results: exit codes, test runners' counts, and the same failure again."""

import re
from dataclasses import dataclass
from itertools import takewhile

from tandem.actors.chat import ChatMessage, ChatRequest
from tandem.api.conductor.abilities import abilities_of

_READ_CHARS = 4_000  # from each end
_SEARCHED_CHARS = 200
_EARLIER_RUNS_COMPARED = 6

_EXIT_CODE = re.compile(
    r'(?:"exit_?code"\s*:|\bexit[ _]code\s*[:=]?|\bexited with (?:exit )?(?:code|status):?|\bexit status:?)\s*(-?\d+)',
    re.IGNORECASE,
)
_FAILED_COUNT = re.compile(
    r"(?<![a-z] )\b(\d+) (?:tests? )?(?:failed|failing|failures?\b|errors? in\b)"
    r"|\b(?:failures|errors|failed)[=:] ?(\d+)|^[#ℹ] fail (\d+)",  # noqa: RUF001
    re.IGNORECASE | re.MULTILINE,
)
_GO_FAILED = re.compile(r"^(?:--- FAIL: |FAIL\t)", re.MULTILINE)
_PASSED_COUNT = re.compile(r"\b\d+ (?:tests? )?(?:passed|passing)\b|^Ran \d+ tests? in|^ok +\t", re.MULTILINE)
_FAILURE_LINE = re.compile(
    r"^.{0,200}?(?:Traceback \(most recent|\b\w*(?:Error|Exception)(?::|$)"
    r"|\b(?:error|fatal|panic)(?:\[\w+\]| TS\d+)?:|\bFAIL|"
    r"\bERR(?:OR\b|!)|command not found|No such file or directory|Segmentation fault|Permission denied).{0,200}",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    failed: bool
    certain: bool  # an exit code or a count says so; otherwise only its words do
    failure: str  # the last line that reads like one


def read_run(output: str) -> Reading:
    text = output if len(output) <= 2 * _READ_CHARS else f"{output[:_READ_CHARS]}\n{output[-_READ_CHARS:]}"
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    if text.startswith("{"):  # a result wrapped in JSON has its line breaks escaped
        text = text.replace("\\n", "\n")
    lines = _FAILURE_LINE.findall(text)
    failure = lines[-1].strip() if lines else ""
    codes = _EXIT_CODE.findall(text)
    counts = ["".join(groups) for groups in _FAILED_COUNT.findall(text)]
    # A pipe into `tail` exits with 0 whatever the tests did, so either sign of failure is enough.
    if (codes and codes[-1].strip("0")) or any(count.strip("0") for count in counts) or _GO_FAILED.search(text):
        return Reading(text, True, True, failure or text.strip()[-200:])
    crashed_later = failure and not _PASSED_COUNT.search(text.rpartition(failure)[2])
    if codes or ((counts or _PASSED_COUNT.search(text)) and not crashed_later):
        return Reading(text, False, True, "")
    return Reading(text, bool(failure), False, failure)


def _runs(request: ChatRequest) -> tuple[list[ChatMessage], list[ChatMessage]]:
    """The results of this turn, and the earlier ones. A file that was read is no run, whatever it says."""
    latest = len(list(takewhile(lambda message: message.role != "assistant", reversed(request.messages))))
    shells = {tool.name for tool in request.tools if "shell" in abilities_of(tool)}
    others = {c.id for m in request.messages for c in m.tool_calls if shells and c.name not in shells}
    start = len(request.messages) - latest
    now, before = (
        [message for message in part if message.role == "tool" and message.tool_call_id not in others]
        for part in (request.messages[start:], request.messages[:start])
    )
    return now, before


def latest_runs(request: ChatRequest) -> list[Reading]:
    return [read_run(message.text) for message in _runs(request)[0][-_EARLIER_RUNS_COMPARED:]]


def trouble(request: ChatRequest) -> tuple[str, str] | None:
    """`failed` or `stuck`, and the words to search for, if this tool turn went badly."""
    failed = next((run for run in reversed(latest_runs(request)) if run.failed), None)
    if failed is None:
        return None
    earlier = (read_run(message.text).failure for message in _runs(request)[1][-_EARLIER_RUNS_COMPARED:])
    again = re.sub(r"\d+", "", failed.failure) in (re.sub(r"\d+", "", failure) for failure in earlier)
    return "stuck" if again else "failed", f"{failed.failure}\n{failed.text[-_SEARCHED_CHARS:]}"
