"""pi."""

from tandem.api.reading.clients.adapter import Client

PI = Client(
    "pi",
    prompt=r"coding assistant operating inside pi\b",
    folder=r"Current working directory: (.+)|<cwd>\s*(.+?)\s*</cwd>",
    exit_code=r"Command exited with code (-?\d{1,9})\s*\Z",
    marks_failures=True,
    error=r"\A(?:Could not (?:find|edit)|Found \d+ occurrences|No changes made)|Command (?:aborted|timed out .*)\s*\Z",
    cut=r"\[(?:Showing|\d+ more lines).*\]\s*\Z",
)
