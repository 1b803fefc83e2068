"""A hired worker as plain data, for a process that must not import its code."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tandem.packages.rules import Rule
from tandem.packages.workforce.blocks import ToolSpec
from tandem.packages.workforce.reader import SkillRecord

DELEGATE = "delegate"

Effect = Literal["looks", "changes", "destroys"]


@dataclass(frozen=True, slots=True)
class WorkerProfile:
    id: str
    instructions: str
    tools: tuple[ToolSpec, ...]
    tools_vary: bool  # a preset or an MCP server gives more of them on each turn
    model: str | None
    delegates: tuple[str, ...]
    skills: tuple[SkillRecord, ...]
    rules: Mapping[str, Rule] = field(default_factory=dict)  # by name
    effects: Mapping[str, Effect] = field(default_factory=dict)  # by tool
