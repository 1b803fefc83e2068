"""A kind of worker: the settings that it takes, and what it installs for its workers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, InstanceOf

from tandem.packages.workforce.blocks import Block


class SeatPackage(BaseModel):
    name: str
    path: str
    instructions: str | None = None
    tools: list[InstanceOf[Block]]


class WorkerSettings(BaseModel):
    """Subclass it to give a kind keys of its own in WORKER.md. The hire fills in these three."""

    model_config = ConfigDict(extra="forbid")

    team_instructions: str = ""
    instructions: str = ""
    seat_packages: list[SeatPackage] | None = None


def standard_instructions(settings: Any) -> str:
    parts = [getattr(settings, "team_instructions", ""), getattr(settings, "instructions", "")]
    for package in getattr(settings, "seat_packages", None) or []:
        parts.append(package.instructions)
    return "\n\n".join(filter(None, parts))


@dataclass(frozen=True, slots=True)
class Preset:
    """`tools` may be a function, which is then called on every turn."""

    instructions: str = ""
    tools: Sequence[Block] | Callable[[], Sequence[Block]] = ()


@dataclass(frozen=True, slots=True)
class Kind:
    settings: type[BaseModel] = WorkerSettings
    catalog: Sequence[Block] = ()  # any worker of the kind may name these in `tools:`
    stores: Mapping[str, Callable[[], Any]] = field(default_factory=dict)  # opened on first use
    capabilities: Mapping[str, Mapping[str, Preset]] = field(default_factory=dict)
    instructions: Callable[[Any], str] = standard_instructions  # from settings to the prompt
