"""opencode, which gives no exit codes."""

from tandem.api.reading.clients.adapter import Client

_NOT_RUN = r"The (?:\S+ tool was called with invalid arguments|arguments provided to the tool are invalid)"
_NO_MATCH = r"File not found|Could not find oldString|oldString not|Found multiple"

OPENCODE = Client(
    "opencode",
    signs={"read": "filePath"},
    folder=r"<env>\n +Working directory: (.+)",
    wrapping=r"\A<path>(?s:.{0,2000}?)<content>|(?:\n\((?:End of file|Showing|Output capped).*\s*)?</content>\s*\Z",
    error=rf"\A(?:{_NOT_RUN}|{_NO_MATCH})|terminated command after",
    denial=r"\A(?:Error: )?The user (?:rejected permission|has specified a rule)",
    instruction=r"following feedback:",
    cut=r"\((?:Showing lines|Output capped|File has more)|\.\.\.output truncated\.\.\.",
    left_out=r"\A\[Old tool result content cleared\]",
    reminders=r"<system-reminder>(?s:.*)",
)
