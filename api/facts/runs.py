"""A structural reading of tool results: exit codes, test counts, and the same failure again."""

import re
from dataclasses import dataclass

from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.api.facts.abilities import abilities_of

_READ_CHARS = 4_000  # from each end
_JUDGED_CHARS = 600
_SEARCHED_CHARS = 200
_FAILURE_CHARS = 200  # of a run's end, when no line reads like a failure
_EARLIER_RUNS_COMPARED = 6

# Each match of the two slow patterns holds one of these, and most outputs have none.
_SIGNS_OF_FAILURE = ("err", "fail", "fault", "fatal", "panic", "exception", "traceback", "found", "no such", "denied")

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
class Run:
    text: str
    failed: bool
    certain: bool  # an exit code or a count says so; otherwise only its words do
    failure: str  # the last line that reads like one


def _readable(output: str) -> str:
    if len(output) > 2 * _READ_CHARS:
        output = f"{output[:_READ_CHARS]}\n{output[-_READ_CHARS:]}"
    text = re.sub(r"\x1b\[[\d;]*m", "", output)
    if text.startswith("{"):  # a result wrapped in JSON has its line breaks escaped
        text = text.replace("\\n", "\n")
    return text


def _is_nonzero(digits: str) -> bool:
    return digits.strip("0") != ""


def read_run(output: str) -> Run:
    text = _readable(output)
    lowered = text.lower()
    failure = ""
    failed_counts = []
    if any(word in lowered for word in _SIGNS_OF_FAILURE):
        failed_counts = ["".join(groups) for groups in _FAILED_COUNT.findall(text)]
        if failure_lines := _FAILURE_LINE.findall(text):
            failure = failure_lines[-1].strip()
    exit_codes = []
    if "exit" in lowered:
        exit_codes = _EXIT_CODE.findall(text)

    # A pipe into `tail` exits with 0 whatever the tests did, so either sign of failure is enough.
    exited_badly = bool(exit_codes) and _is_nonzero(exit_codes[-1])
    if exited_badly or any(map(_is_nonzero, failed_counts)) or _GO_FAILED.search(text):
        failure = failure or text.strip()[-_FAILURE_CHARS:]
        return Run(text, failed=True, certain=True, failure=failure)
    if exit_codes:
        return Run(text, failed=False, certain=True, failure="")

    ran_tests = bool(failed_counts or _PASSED_COUNT.search(text))
    crashed_later = bool(failure) and not _PASSED_COUNT.search(text.rpartition(failure)[2])
    if ran_tests and not crashed_later:
        return Run(text, failed=False, certain=True, failure="")
    return Run(text, failed=bool(failure), certain=False, failure=failure)


def text_to_judge(output: str) -> str:
    return output.strip()[-_JUDGED_CHARS:]


def _runs(request: ChatRequest) -> tuple[list[ChatMessage], list[ChatMessage]]:
    """The results of this turn, and the earlier ones. A file that was read is no run."""
    shells = {tool.name for tool in request.tools if "shell" in abilities_of(tool)}
    other_calls: set[str] = set()
    if shells:
        for message in request.messages:
            other_calls.update(call.id for call in message.tool_calls if call.name not in shells)
    latest: list[ChatMessage] = []
    earlier: list[ChatMessage] = []
    for message in request.messages:
        if message.role == "assistant":
            earlier += latest
            latest = []
        elif message.role == "tool" and message.tool_call_id not in other_calls:
            latest.append(message)
    return latest, earlier


def _without_numbers(failure: str) -> str:
    return re.sub(r"\d+", "", failure)


def latest_runs(request: ChatRequest) -> list[Run]:
    latest, _ = _runs(request)
    return [read_run(message.text) for message in latest[-_EARLIER_RUNS_COMPARED:]]


def trouble(request: ChatRequest) -> tuple[str, str] | None:
    """`failed` or `stuck`, and the words to search for, if this tool turn went badly."""
    failed = next((run for run in reversed(latest_runs(request)) if run.failed), None)
    if failed is None:
        return None
    query = f"{failed.failure}\n{failed.text[-_SEARCHED_CHARS:]}"
    failure = _without_numbers(failed.failure)
    _, earlier = _runs(request)
    for message in earlier[-_EARLIER_RUNS_COMPARED:]:
        if _without_numbers(read_run(message.text).failure) == failure:
            return "stuck", query
    return "failed", query
