"""pi."""

from tandem.api.reading.clients.adapter import Client

_NOT_RUN = (
    r'Tool call "\S+" was not executed|Validation failed for tool "'
    r"|(?:Tool \S+ not found|Tool execution was blocked|Operation aborted)\Z"
)
_NOT_EDITED = (
    r"Could not (?:find|edit)|Found \d+ occurrences|No changes made|Edit tool input is invalid"
    r"|(?:edits\[\d+\]\.)?oldText must not be empty|edits\[\d+\] and edits\[\d+\] overlap"
)

PI = Client(
    "pi",
    prompt=r"coding assistant operating inside pi\b",
    folder=r"Current working directory: (.+)|<cwd>\s*(.+?)\s*</cwd>",
    exit_code=r"Command exited with code (-?\d{1,9})\s*\Z",
    marks_failures=True,
    error=rf"\A(?:{_NOT_RUN}|{_NOT_EDITED})|Command (?:aborted|timed out .*)\s*\Z",
    cut=r"\[(?:Showing|\d+ more lines).*\]\s*\Z",
)
