"""hermes, whose results are JSON."""

from tandem.api.reading.clients.adapter import Client

HERMES = Client(
    "hermes",
    signs={"skill_view": "name", "terminal": "notify_on_complete"},
    folder=r"Current working directory: (.+)",
    output_fields=("output", "content"),
    exit_code=r'"exit_code": ?(-?\d{1,9})[,}]',
    denial=r'\A\{.{0,60}"error": "(?:BLOCKED: )?(?i:user denied)',
    job=r'\A\{"output": "Background process started", "session_id": "([\w-]+)"',
    cut=r'"truncated": true',
    moving_tags=("memory-context",),
)
