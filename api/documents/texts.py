"""A package with its text, wherever that is kept: in the document, or in a skill on disk."""

from dataclasses import dataclass

from tandem.actors.errors import NotFoundError
from tandem.actors.messages.library import ReadSkill
from tandem.api.documents.live import LiveDocuments
from tandem.api.peers import Peers
from tandem.library.skill import Skill
from tandem.packages.package import Package, skill_package


@dataclass(frozen=True, slots=True)
class Text:
    package: Package
    source: str  # uncut, with its placeholders
    skill: Skill | None


class PackageTexts:
    def __init__(self, documents: LiveDocuments, peers: Peers) -> None:
        self._documents = documents
        self._peers = peers

    def listed(self) -> dict[str, Text]:
        """Those that the packages document names."""
        skills = self._documents.skills
        texts = {}
        for name, package in self._documents.current.packages.packages.items():
            if not package.skill:
                texts[name] = Text(package, source=package.text or "", skill=None)
            elif skill := skills.get(package.skill):
                texts[name] = Text(package, source=skill.body, skill=skill)
            else:
                texts[name] = Text(package, source="", skill=None)
        return texts

    async def read(self, name: str) -> Text:
        if text := self.listed().get(name):
            return text
        if not self._documents.catalog or name not in self._documents.catalog.on_disk:
            raise NotFoundError(f"There is no package {name[:80]!r}.")
        skill = await self._peers.ask("library", ReadSkill(name))
        return Text(skill_package(name), skill.body, skill)
