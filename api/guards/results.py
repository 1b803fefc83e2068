"""Whether a tool's result tells of a failure, and of what kind."""

import contextlib
import json
import re

from tandem.api.conductor.outcome import read_run

_MAX_ERROR_CHARS = 2_000  # a longer result that opens like an error is a file's content

_OPENS_AS_ERROR = re.compile(
    r"\W{0,3}(?:tool_use_error|(?:\w*error|exception)\b|failed\b|failure\b|E[A-Z]{4,}:|invalid\b"
    r"|validation failed|could not\b|cannot\b|unable to\b|no such\b|unknown tool"
    r"|tool \S+ not found|(?:\w+ )?not found|file does not exist)",
    re.IGNORECASE,
)
_CRASHED = re.compile(r"^Traceback \(most recent|: command not found|: No such file or directory", re.MULTILINE)
_REFUSED_BY_USER = re.compile(
    r"\buser\b[^.\n]{0,40}\b(?:rejected|denied|declined|refused|cancell?ed|aborted|not (?:want|allow|approve|permit)"
    r"|n't want)|\buser doesn't want"
    r"|\b(?:rejected|denied|declined|refused|cancell?ed|blocked|aborted) by (?:the )?user",
    re.IGNORECASE,
)
_FINAL = re.compile(
    r"permission|not (?:permitted|allowed|authori[sz]ed|eligible)|forbidden|unauthori[sz]ed|denied|policy|read-only"
    r"|already (?:been )?(?:shipped|delivered|refunded|cancell?ed|paid|closed)|insufficient|quota",
    re.IGNORECASE,
)


_NOT_FOUND = re.compile(
    r"no such\b|not found|(?:does not|doesn't) exist|ENOENT|\bunknown \w+|\bno \w+ (?:has|matches|with|found)\b"
    r"|\bnot an? (?:valid )?(?:e-?mail|address|id)\b",
    re.IGNORECASE,
)
_HAS_INSTRUCTIONS = re.compile(r"\b(?:said|says|instead|feedback)\b", re.IGNORECASE)


def is_users_refusal(result: str) -> bool:
    return len(result) <= _MAX_ERROR_CHARS and _REFUSED_BY_USER.search(result) is not None


def is_plain_refusal(result: str) -> bool:
    """Some clients pass on what the user wants in its place."""
    return is_users_refusal(result) and not _HAS_INSTRUCTIONS.search(result)


def is_not_found(failure: str) -> bool:
    return len(failure) <= _MAX_ERROR_CHARS and _NOT_FOUND.search(failure) is not None


def is_final(failure: str) -> bool:
    """A rule or a permission stands in the way. A model must not be pushed to get around that."""
    return _FINAL.search(failure[-_MAX_ERROR_CHARS:]) is not None


def is_failure(result: str, *, of_shell: bool) -> bool:
    if of_shell:
        run = read_run(result)
        if run.certain or _CRASHED.search(run.text):
            return run.failed
        return result.startswith(("Error", "<tool_use_error>"))  # what a command prints may be a log
    if len(result) > _MAX_ERROR_CHARS:
        return False
    try:
        value = json.loads(result)
    except (ValueError, RecursionError):
        return _OPENS_AS_ERROR.match(result.lstrip()) is not None
    if not isinstance(value, dict):
        return False
    return (
        bool(value.get("error")) or value.get("status") == "error" or False in (value.get("ok"), value.get("success"))
    )


def is_failed_read(result: str) -> bool:
    """A log may open like an error too."""
    if not is_failure(result, of_shell=False):
        return False
    is_one_line = "\n" not in result.strip()
    return is_not_found(result.lstrip().partition("\n")[0]) or (is_one_line and not result.startswith("ERROR "))


def file_content(result: str) -> str:
    """Some clients wrap what was read in JSON or in tags."""
    if result.startswith("<path>") and "<content>" in result:
        return result.partition("<content>")[2].rpartition("</content>")[0].rpartition("\n(End of file")[0] or result
    with contextlib.suppress(ValueError, RecursionError):
        value = json.loads(result)
        if isinstance(value, dict) and isinstance(value.get("content"), str) and "total_lines" in value:
            return str(value["content"])
    return result
