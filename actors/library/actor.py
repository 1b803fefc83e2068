"""The library actor's mailbox."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tandem.actors.actor import Actor, handles, in_background
from tandem.actors.errors import LoadingError, NotFoundError
from tandem.actors.messages.library import (
    Catalog,
    Hit,
    Listing,
    ListSkills,
    NextCatalog,
    ReadSkill,
    ReadSkillFile,
    Search,
    UsePackages,
)
from tandem.library.index import Index
from tandem.library.shelf import SHIPPED, Problem, Shelf
from tandem.library.skill import Skill
from tandem.library.skill_files import read_file
from tandem.packages.frontmatter import FileError
from tandem.packages.package import Package, Packages
from tandem.packages.shipped import TEXTS

log = logging.getLogger(__name__)

_LOOK_EVERY_S = 0.4
_LOOKING_SHARE = 0.02  # of a core, so thousands of skills are looked at less often


def _source_skill(name: str, package: Package, on_disk: Mapping[str, Skill]) -> Skill | None:
    if package.skill:
        return on_disk.get(package.skill)
    # An inline text under a skill's name, as an applied proposal leaves it,
    # keeps that skill's reference.
    namesake = on_disk.get(name) or Skill(name, description="", body="")
    return replace(namesake, body=package.text or "")


def enabled_skills(on_disk: Mapping[str, Skill], document: Packages) -> dict[str, Skill]:
    """Every enabled library package. A skill on disk is one, unless the document has a package of its name."""
    skills = {name: skill for name, skill in on_disk.items() if name not in document.packages}
    for name, package in document.packages.items():
        if not (package.enabled and package.library):
            continue
        if skill := _source_skill(name, package, on_disk):
            description = package.description or skill.description
            skills[name] = replace(skill, name=name, description=description)
    return dict(sorted(skills.items()))


def _is_own(skill: Skill) -> bool:
    is_shipped = Path(skill.folder).is_relative_to(SHIPPED) if skill.folder else (TEXTS / f"{skill.name}.md").exists()
    return not is_shipped and not skill.manual


class LibraryActor(Actor):
    """Owns the index and the watch on the skill files. Its death costs searches until it has read them again."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._shelf = Shelf([*folders, SHIPPED])
        self._wanted: UsePackages | None = None
        self._built_for: UsePackages | None = None
        self._skills: dict[str, Skill] = {}
        self._problems: tuple[Problem, ...] = ()
        self._index: Index | None = None
        self._catalog = Catalog(0, on_disk=frozenset(), sources={}, own_count=0, problem_count=0)
        self._wake = asyncio.Event()
        self._published = asyncio.Event()
        in_background(self._keep_current())

    @handles(UsePackages)
    async def use_packages(self, message: UsePackages) -> Catalog:
        if self._wanted is None or message.version > self._wanted.version:
            self._wanted = message
            self._wake.set()
        while self._built_for is None or self._built_for.version < message.version:
            await self._published.wait()
        return self._catalog

    @handles(NextCatalog)
    async def next_catalog(self, message: NextCatalog) -> Catalog:
        while self._catalog.version <= message.after_version:
            await self._published.wait()
        return self._catalog

    @handles(Search)
    async def search(self, message: Search) -> list[Hit]:
        found = self._ready_index().search(message.query, message.k, message.turn_class)
        return [Hit(skill.name, skill.description, score) for skill, score in found]

    @handles(ReadSkill)
    async def read_skill(self, message: ReadSkill) -> Skill:
        return self._skill(message.name)

    @handles(ReadSkillFile)
    async def read_skill_file(self, message: ReadSkillFile) -> bytes:
        skill = self._skill(message.name)
        if message.path not in skill.files:
            raise NotFoundError(
                f"{skill.name} has no file {message.path[:200]!r}; /v1/library/{skill.name} lists them."
            )
        try:
            return await asyncio.to_thread(read_file, Path(skill.folder), message.path)
        except FileError as error:
            raise NotFoundError(f"{message.path} cannot be served: {error.cause}.") from None

    @handles(ListSkills)
    async def list_skills(self, _: ListSkills) -> Listing:
        self._ready_index()
        headings = []
        for skill in self._skills.values():
            headings.append(Skill(skill.name, skill.description, body="", classes=skill.classes, manual=skill.manual))
        return Listing(tuple(headings), self._problems)

    def _skill(self, name: str) -> Skill:
        self._ready_index()
        if name not in self._skills:
            raise NotFoundError(f"There is no skill {name[:80]!r}. Find one with /v1/library/search?q=...")
        return self._skills[name]

    def _ready_index(self) -> Index:
        if self._index is None:
            raise LoadingError("The library is still being read. Try again shortly.")
        return self._index

    async def _keep_current(self) -> None:
        """Reads and builds on a thread, so that searches go on against the last index."""
        await asyncio.to_thread(self._shelf.read)
        look_s = 0.0
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), max(_LOOK_EVERY_S, look_s / _LOOKING_SHARE))
            self._wake.clear()
            try:
                changed, look_s = await asyncio.to_thread(self._look)
                if changed:
                    await asyncio.to_thread(self._shelf.read)
                if self._wanted and (changed or self._wanted is not self._built_for):
                    await self._rebuild(self._wanted)
            except Exception:
                log.exception("The library could not be brought up to date")

    def _look(self) -> tuple[bool, float]:
        """Whether a file has changed, and the CPU time that finding out took."""
        before_s = time.thread_time()
        return self._shelf.changed(), time.thread_time() - before_s

    async def _rebuild(self, wanted: UsePackages) -> None:
        on_disk = self._shelf.skills
        skills = enabled_skills(on_disk, wanted.packages)
        for name, skill in skills.items():
            # Someone else's INDEX.md may list categories of its own.
            if skill.classes and not wanted.classes.intersection(skill.classes):
                skills[name] = replace(skill, classes=None)
        if self._index is None or skills != self._skills:
            self._index = await asyncio.to_thread(Index, [skill for skill in skills.values() if not skill.manual])
        self._skills = skills
        self._problems = self._shelf.problems
        self._built_for = wanted
        named = {package.skill for package in wanted.packages.packages.values()}
        sources = {name: skill for name, skill in on_disk.items() if name in named}
        self._catalog = Catalog(
            version=self._catalog.version + 1,
            on_disk=frozenset(on_disk),
            sources=sources,
            own_count=self._shelf.own_count,
            problem_count=len(self._problems),
            own=frozenset(name for name, skill in skills.items() if _is_own(skill)),
        )
        self._published.set()
        self._published = asyncio.Event()
