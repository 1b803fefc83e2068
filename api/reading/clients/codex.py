"""Codex."""

from tandem.api.reading.clients.adapter import Client

# A patch that was given as a command has two headers.
_OPENING = r"\A(?:Wall time: .{0,40}\nOutput:\n(?=Exit code:))?(?=Chunk ID:|Exit code:|Wall time:)"
_IN_THE_HEADER = rf"{_OPENING}(?:(?!Output:).*\n){{0,4}}?"

CODEX = Client(
    "codex",
    prompt=r"\AYou are a coding agent running in the Codex CLI",
    signs={"exec_command": "cmd"},
    folder=r"<cwd>(.+?)</cwd>",
    wrapping=rf"{_IN_THE_HEADER}Output:\n?",
    exit_code=rf"{_IN_THE_HEADER}(?:Process exited with code|Exit code:) (-?\d{{1,9}})",
    error=r"\A(?:apply_patch verification|exec_command) failed|\Afailed to parse function arguments",
    denial=r"\A(?:exec command|patch) rejected by user",
    job=rf"{_IN_THE_HEADER}Process running with session ID (\d+)",
    context_tags=("turn_aborted", "user_instructions", "skill"),
    moving_tags=("environment_context",),
    own_message=r"# AGENTS\.md instructions",
    compaction=r"You are performing a CONTEXT CHECKPOINT COMPACTION",
)
