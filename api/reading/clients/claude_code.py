"""Claude Code."""

from tandem.api.reading.clients.adapter import Client

CLAUDE_CODE = Client(
    "claude",
    prompt=r"\AYou are (?:Claude Code, Anthropic's|a Claude agent, built on)",
    signs={"Bash": "run_in_background"},
    folder=r" - Primary working directory: (.+)",
    exit_code=r"\A(?:Error: )?Exit code (-?\d{1,9})\b|<exit_code>(-?\d{1,9})</exit_code>",
    marks_failures=True,
    error=r"\A<tool_use_error>",
    denial=r"\A(?:Error: )?The user doesn't want to",
    instruction=r"[Tt]he user said:",
    job=r"\ACommand (?:running in background with |.{0,80}moved to the background \()ID: ([\w-]+)",
    cut=r"\A<(?:persisted|truncated)-output>",
    left_out=r"\A(?:\[Old tool result content cleared\]|File unchanged since|Wasted call)",
    reminders=r"<system-reminder>(?s:.*)",
    numbers_lines=("Read",),
    moving_tags=("system-reminder",),
    context_tags=("local-command-caveat", "local-command-stdout", "task-notification"),
    own_message=r"\[Request interrupted.*\]\Z",
    compaction=r"CRITICAL: Respond with TEXT ONLY|Your task is to create a detailed summary of (?:the|this) conv",
)
