"""To a worker's actor."""

from dataclasses import dataclass

from tandem.actors.actor import Message
from tandem.packages.workforce.blocks import ToolSpec


@dataclass(frozen=True, slots=True)
class BlockResult:
    text: str
    ok: bool


@dataclass(frozen=True, slots=True)
class RunBlock(Message[BlockResult]):
    name: str
    arguments: str


@dataclass(frozen=True, slots=True)
class BuildTools(Message[list[ToolSpec]]):
    """The tools that the worker's presets build for this turn."""
