"""What a command's output says of how it went. The patterns are for what programs write, never for a person's words."""

import re
from dataclasses import dataclass

_READ_CHARS = 4_000  # from each end
_JUDGED_CHARS = 600

# Each match of the two slow patterns holds one of these, and most outputs have none.
_SIGNS_OF_FAILURE = ("err", "fail", "fault", "fatal", "panic", "exception", "traceback", "found", "no such", "denied")

_EXIT_CODE = re.compile(
    r"(?:^\W{0,3}(?:\w+ ){0,3}?(?:exit(?:ed with)?|return)[ _]?(?:code|status)?[:=>]? ?|\"(?:exit_?|return)code\": ?)"
    r"(-?\d{1,9})(?:\W{0,3}$|[,}<])",
    re.IGNORECASE | re.MULTILINE,
)
_FAILED_COUNT = re.compile(
    r"(?<![a-z] )\b(\d+) (?:tests? )?(?:failed|failing|failures?\b|errors? in\b)|^Found (\d+) errors?\b(?!.* 0 remain)"
    r"|\b(?:failures|errors|failed)[=:] ?(\d+)|^[#ℹ] fail (\d+)|problems? \((\d+) errors?",  # noqa: RUF001
    re.IGNORECASE | re.MULTILINE,
)
_FAILED = re.compile(
    r"^(?:--- FAIL: |FAIL\t|BUILD FAILED|- hook id: "
    r"|FAIL Required|\W*KeyboardInterrupt|make(?:\[\d\])?: \*\*\* )|\bno tests ran in"
    r"|^ *Errors +[1-9]\d* error|errors? occurred outside",
    re.MULTILINE,
)
_PASSED = re.compile(
    r"\b[1-9]\d* (?:tests? )?(?:passed|passing)\b|^Ran [1-9]\d* tests? in|^ok +\t"
    r"|^Success: no issues|^All checks passed",
    re.MULTILINE,
)
_FAILURE_LINE = re.compile(
    r"^.{0,200}?(?:Traceback \(most recent|\b\w*(?:Error|Exception)(?::|$)"
    r"|\b(?:error|fatal|panic)(?:\[\w+\]| TS\d+)?:|\bFAIL|"
    r"\bERR(?:OR\b|!)|command not found|npm error "
    r"|No such file or directory|Segmentation fault|Permission denied).{0,200}",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Output:
    exit_code: int | None  # that stands at one of its ends
    checks_passed: bool | None  # by the summary of a test runner or a linter
    failure: str  # the last line that reads like one
    last_line: str  # before an exit code


def read_output(text: str) -> Output:
    if len(text) > 2 * _READ_CHARS:
        text = f"{text[:_READ_CHARS]}\n{text[-_READ_CHARS:]}"
    text = re.sub(r"\x1b\[[\d;]*m", "", text).strip()
    if text.startswith("{"):  # a result wrapped in JSON has its line breaks escaped
        text = text.replace("\\n", "\n")
    lines = text.split("\n")
    codes = _EXIT_CODE.findall("\n".join([*lines[:2], *lines[-4:]]))
    if _EXIT_CODE.match(lines[-1]):
        lines.pop()
    failure, counts = "", []
    if any(sign in text.lower() for sign in _SIGNS_OF_FAILURE):
        counts = ["".join(groups).strip("0") for groups in _FAILED_COUNT.findall(text)]
        failure = "".join(_FAILURE_LINE.findall(text)[-1:]).strip()
    checks_passed = None
    if any(counts) or _FAILED.search(text):
        checks_passed = False
    elif _PASSED.search(text.rpartition(failure)[2] if failure else text) or (counts and not failure):
        checks_passed = True
    return Output(int(codes[-1]) if codes else None, checks_passed, failure, next(filter(None, reversed(lines)), ""))


def text_to_judge(output: str) -> str:
    return output.strip()[-_JUDGED_CHARS:]
