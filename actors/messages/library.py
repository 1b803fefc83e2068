"""To the library actor."""

from collections.abc import Mapping
from dataclasses import dataclass

from tandem.actors.actor import Message
from tandem.library.shelf import Problem
from tandem.library.skill import Skill
from tandem.packages.package import Packages


@dataclass(frozen=True, slots=True)
class Catalog:
    """What the conductor needs at hand, so that planning a turn asks the library nothing."""

    version: int
    on_disk: frozenset[str]
    sources: Mapping[str, Skill]  # the skills that the packages document names as a source
    own_count: int  # skills read from --skills folders
    problem_count: int
    own: frozenset[str] = frozenset()  # what can be retrieved, and is not shipped


@dataclass(frozen=True, slots=True)
class UsePackages(Message[Catalog]):
    """Answered once searches reflect the document."""

    version: int
    packages: Packages
    classes: frozenset[str]  # the router's


@dataclass(frozen=True, slots=True)
class NextCatalog(Message[Catalog]):
    after_version: int


@dataclass(frozen=True, slots=True)
class Hit:
    name: str
    description: str
    score: float


@dataclass(frozen=True, slots=True)
class Search(Message[list[Hit]]):
    query: str
    k: int
    turn_class: str | None = None


@dataclass(frozen=True, slots=True)
class ReadSkill(Message[Skill]):
    name: str


@dataclass(frozen=True, slots=True)
class ReadSkillFile(Message[bytes]):
    name: str
    path: str


@dataclass(frozen=True, slots=True)
class Listing:
    skills: tuple[Skill, ...]  # without their texts
    problems: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class ListSkills(Message[Listing]):
    pass
