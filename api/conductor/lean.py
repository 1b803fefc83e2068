"""Lean guidance: a small model does worse for most shipped texts, and is slow to read them."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from tandem.actors.settings import Coaching, Guidance
from tandem.api.conductor.evidence import COACHING, Verdicts
from tandem.api.documents.router import Policy
from tandem.api.documents.whole import Documents, shipped_documents
from tandem.library.shelf import SHIPPED
from tandem.library.skill import Skill
from tandem.packages.note import package_text, text_sha256
from tandem.packages.package import Package

SMALL_PARAMETERS = 7_000_000_000
MAX_FIRST_NOTE_TOKENS = 200
REASON = "guidance is lean; see --guidance"


def is_lean(guidance: Guidance, parameters: int) -> bool:
    """`parameters` is 0 for a model whose size is not known."""
    if guidance != "auto":
        return guidance == "lean"
    return 0 < parameters < SMALL_PARAMETERS


@cache
def _shipped() -> Documents:
    return Documents.parse(shipped_documents())


def is_as_shipped(name: str, package: Package, skill: Skill | None = None) -> bool:
    """A user's own skill may have taken a shipped one's name."""
    if skill and not Path(skill.folder).is_relative_to(SHIPPED):
        return False
    return _shipped().packages.packages.get(name) == package


@dataclass(frozen=True, slots=True)
class Ration:
    """Which of the shipped packages a session may have. The user's own are never rationed."""

    guidance: Guidance = "full"
    lean: bool = False
    verdicts: Verdicts = field(default_factory=dict)
    parameters: int = 0  # the model's, where they are known
    coaching: Coaching | None = None  # the model's own setting

    @property
    def is_small(self) -> bool:
        return 0 < self.parameters < SMALL_PARAMETERS

    @property
    def helpful(self) -> set[str]:
        return {name for (name, _), verdict in self.verdicts.items() if verdict == "helps"} - {COACHING[0]}

    def reason_against(self, name: str, package: Package, source: str, note_tokens: int) -> str:
        """`note_tokens` is the size that the turn's note would have with it."""
        verdict = None
        if self.verdicts and self.guidance != "full":
            verdict = self.verdicts.get((name, text_sha256(package_text(name, package, source, {}))))
        if verdict == "hurts":
            return "it was measured to hurt this model"
        if package.moment:
            return "" if self.lean else "it is for lean guidance"
        if not self.lean:
            return ""
        if verdict == "helps" and (self.guidance == "auto" or note_tokens <= MAX_FIRST_NOTE_TOKENS):
            return ""
        return REASON


def lean_policy(class_name: str, policy: Policy, *, has_tools: bool = True) -> Policy:
    """No effort sentence and no thinking before code or an agent's step, unless the user has set them."""
    shipped = _shipped().router.classes.get(class_name)
    if shipped is None:
        return policy
    changes: dict[str, object] = {}
    if policy.effort == shipped.policy.effort:
        changes["effort"] = ""
    thinking = (policy.thinking, policy.thinking_cap_tokens)
    if (has_tools or policy.coding) and thinking == (shipped.policy.thinking, shipped.policy.thinking_cap_tokens):
        changes["thinking"] = False
    return policy.model_copy(update=changes)
