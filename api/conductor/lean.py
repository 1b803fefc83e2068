"""Lean guidance: a small model with tools does worse for the shipped texts, and is slow to read them."""

from functools import cache

from tandem.actors.messages.model import ModelInfo
from tandem.actors.settings import Guidance
from tandem.api.documents.router import Policy
from tandem.api.documents.whole import Documents, shipped_documents
from tandem.packages.package import Package

SMALL_PARAMETERS = 7_000_000_000
REASON = "guidance is lean; see --guidance"


def is_lean(guidance: Guidance, local_model: ModelInfo | None) -> bool:
    if guidance != "auto":
        return guidance == "lean"
    return local_model is not None and local_model.parameters < SMALL_PARAMETERS


@cache
def _shipped() -> Documents:
    return Documents.parse(shipped_documents())


def is_as_shipped(name: str, package: Package) -> bool:
    return _shipped().packages.packages.get(name) == package


def lean_policy(class_name: str, policy: Policy) -> Policy:
    """No effort sentence and no thinking before each step, unless the user has set them."""
    shipped = _shipped().router.classes.get(class_name)
    if shipped is None:
        return policy
    changes: dict[str, object] = {}
    if policy.effort == shipped.policy.effort:
        changes["effort"] = ""
    if (policy.thinking, policy.thinking_cap_tokens) == (shipped.policy.thinking, shipped.policy.thinking_cap_tokens):
        changes["thinking"] = False
    return policy.model_copy(update=changes)
