"""Drafts one turn's note: what fits the tools, is not live yet, and is within the budget."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tandem.actors.chat.request import Tool
from tandem.api.conductor.lean import Ration, is_as_shipped
from tandem.api.documents.router import TurnClass
from tandem.api.documents.whole import Documents
from tandem.api.reading.tools import signature
from tandem.library.skill import Skill
from tandem.packages.note import SCRATCH, note_text, package_text
from tandem.packages.package import Capability, Moment, Package, estimate_tokens, skill_package

_MISSING_TOOLS = "+missing-tools"  # stands among the live packages, and is no valid name for one
_MAX_TOOLS_NAMED = 12


@dataclass(frozen=True, slots=True)
class DraftContext:
    documents: Documents
    skills: Mapping[str, Skill]
    tools: Sequence[Tool]
    can: Collection[Capability]
    url: str
    live: Collection[str]
    room_tokens: int
    ration: Ration = field(default_factory=Ration)
    moments: Collection[Moment] = ()
    page: str = ""  # the path of one that has just been written


class Draft:
    def __init__(self, context: DraftContext) -> None:
        self._given = context
        self._skills = dict(context.skills)
        self._packages = context.documents.packages.packages
        self._effort = ""
        self._texts: dict[str, str] = {}
        self._lacks_tools = False
        self._asked_for: set[str] = set()
        self.left_out: dict[str, str] = {}

    @property
    def packages(self) -> tuple[str, ...]:
        return tuple(self._texts)

    @property
    def live(self) -> tuple[str, ...]:
        live = (*self._given.live, *self._texts)
        if self._tools_sentence():
            live += (_MISSING_TOOLS,)
        return live

    @property
    def note(self) -> str:
        return note_text([self._effort, *self._texts.values(), self._tools_sentence()])

    def enter_class(self, turn_class: TurnClass, *, is_new: bool) -> None:
        """The effort sentence, the general packages, then the core."""
        if is_new and self._has_room(turn_class.policy.effort):
            self._effort = turn_class.policy.effort
        known = [name for name in turn_class.all_packages if name in self._packages]
        general = [name for name in known if self._packages[name].general]
        for name in dict.fromkeys([*general, *turn_class.policy.core]):
            self.add(name)

    def candidates(self, turn_class: TurnClass) -> dict[str, str]:
        """The rest of the class's packages that could go in, with their descriptions."""
        decided = self._texts.keys() | self.left_out.keys()
        rest = [name for name in turn_class.packages if name not in decided]
        return {name: self._description(name) for name in map(self._fitting, rest) if name}

    def add(self, name: str) -> None:
        if fitting := self._fitting(name):
            text = self._text(fitting)
            if self._has_room(text):
                self._texts[fitting] = text
            else:
                self.left_out[fitting] = "the session's notes would pass their share of the context"

    def meet_the_moment(self) -> None:
        for name, package in self._packages.items():
            if package.moment in self._given.moments:
                self.add(name)

    def add_skill(self, skill: Skill, *, rationed: bool = False) -> None:
        """One that retrieval found, which the packages document need not name."""
        if not rationed:
            self._asked_for.add(skill.name)
        package = self._packages.get(skill.name) or skill_package(skill.name)
        self._packages = self._packages | {skill.name: package}
        self._skills[package.skill or skill.name] = skill
        self.left_out.pop(skill.name, None)
        self.add(skill.name)

    def _fitting(self, first: str) -> str | None:
        """The package, or the first of its fallbacks, that the tools can carry out."""
        name: str | None = first
        tried = set()
        while name is not None and name not in tried:
            tried.add(name)
            if name in self._texts:
                return None
            package = self._packages.get(name)
            if package is None:
                self.left_out[name] = "there is no such package"
                return None
            if reason := self._reason_against(name, package):
                self.left_out[name] = reason
                return None
            needs = package.needs(self._source(package))
            missing = [need for need in needs if need not in self._given.can]
            if not missing:
                return name
            if package.kind != "card":
                self._lacks_tools = True
            reason = f"the chat's tools have no {' or '.join(missing)}"
            if package.fallback:
                reason += f"; {package.fallback} stands in"
            self.left_out[name] = reason
            name = package.fallback
        return None

    def _reason_against(self, name: str, package: Package) -> str:
        if not package.enabled:
            return "it is switched off"
        if package.moment and package.moment not in self._given.moments:
            return f"it waits for its moment, {package.moment}"
        if name in self._given.live:
            return "it is already live in this session"
        if not self._source(package).strip():
            return "it has no text, or its skill is not on disk"
        if name in self._asked_for or not is_as_shipped(name, package, self._skills.get(package.skill or "")):
            return ""
        note_tokens = estimate_tokens(note_text([*self._texts.values(), self._text(name)]))
        return self._given.ration.reason_against(name, package, self._source(package), note_tokens)

    def _source(self, package: Package) -> str:
        if not package.skill:
            return package.text or ""
        if skill := self._skills.get(package.skill):
            return skill.body
        return ""

    def _description(self, name: str) -> str:
        package = self._packages[name]
        if package.skill and not package.description:
            return self._skills[package.skill].description
        return package.description

    def _text(self, name: str) -> str:
        package = self._packages[name]
        values = {
            "tandem_url": self._given.url,
            "tandem_scratch": SCRATCH,
            "tandem_page": shlex.quote(self._given.page or "index.html"),
            "tandem_tools": "\n".join(f"- {signature(tool)}" for tool in self._given.tools),
        }
        text = package_text(name, package, self._source(package), values)
        skill = self._skills.get(package.skill or name)
        if skill and skill.files and package.library and "shell" in self._given.can:
            fetch = f"curl -fsS --create-dirs -o {SCRATCH}/PATH {self._given.url}/v1/library/{name}/files/PATH"
            text += f"\n\nFetch a file of this skill with `{fetch}`."
        return text

    def _tools_sentence(self) -> str:
        already_said = _MISSING_TOOLS in self._given.live
        if not self._lacks_tools or already_said or "file_write" in self._given.can:
            return ""
        names = [tool.name for tool in self._given.tools]
        listed = ", ".join(names[:_MAX_TOOLS_NAMED])
        if len(names) > _MAX_TOOLS_NAMED:
            listed += ", and more"
        template = self._given.documents.router.missing_tools
        sentence = template.replace("{tandem_tools}", listed or "none")
        if not self._has_room(sentence):
            return ""
        return sentence

    def _has_room(self, text: str) -> bool:
        note = note_text([self._effort, *self._texts.values(), text])
        return estimate_tokens(note) <= self._given.room_tokens
