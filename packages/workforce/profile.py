"""A hired worker as plain data, for a process that must not import its code."""

from dataclasses import dataclass

from tandem.packages.workforce.blocks import ToolSpec
from tandem.packages.workforce.reader import SkillRecord

DELEGATE = "delegate"


@dataclass(frozen=True, slots=True)
class WorkerProfile:
    id: str
    instructions: str
    tools: tuple[ToolSpec, ...]
    tools_vary: bool  # a preset or an MCP server gives more of them on each turn
    model: str | None
    delegates: tuple[str, ...]
    skills: tuple[SkillRecord, ...]
