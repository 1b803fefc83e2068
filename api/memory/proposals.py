"""What an admin does with a proposal."""

from dataclasses import asdict

from tandem.actors.chat.request import Json
from tandem.actors.errors import ConflictError, NotFoundError
from tandem.actors.messages.store import Proposal
from tandem.api.documents.diff import text_diff
from tandem.api.documents.live import LiveDocuments
from tandem.api.documents.profiles import Profiles
from tandem.api.documents.texts import PackageTexts, Text
from tandem.packages.note import text_sha256
from tandem.packages.package import estimate_tokens

MEMORY = "memory"
SWITCH_OFF = "switch-off"
SWITCH_OFF_GUARD = "switch-off-guard"


def _proposed_text(proposal: Proposal, live: str) -> str:
    if proposal.mode == "append":
        return f"{live.rstrip()}\n\n{proposal.text}".strip()
    return proposal.text


def _is_stale(proposal: Proposal, live: str) -> bool:
    return proposal.mode == "replace" and proposal.base_sha256 != text_sha256(live)


async def described(proposal: Proposal, texts: PackageTexts, profiles: Profiles) -> Json:
    shown = asdict(proposal) | {
        "name": proposal.package,
        "diff": "",
        "stale": False,
        "proposed_text": proposal.text,
    }
    if proposal.status != "pending" or proposal.mode == MEMORY:
        return shown
    if proposal.mode == SWITCH_OFF_GUARD:
        modes = {name: profile.guards.get(proposal.package, "on") for name, profile in profiles.profiles.items()}
        before = "\n".join(f"in the profile {name}: {mode}" for name, mode in modes.items())
        after = "\n".join(f"in the profile {name}: off" for name in modes)
        return shown | {"diff": text_diff(proposal.package, before, after)}
    if proposal.mode == SWITCH_OFF:
        return shown | {"diff": text_diff(proposal.package, "on", "off")}
    try:
        live = (await texts.read(proposal.package)).source
    except NotFoundError:
        return shown | {"stale": True}
    proposed = _proposed_text(proposal, live)
    return shown | {
        "diff": text_diff(proposal.package, live, proposed),
        "stale": _is_stale(proposal, live),
        "proposed_text": proposed,
    }


async def apply(proposal: Proposal, documents: LiveDocuments, texts: PackageTexts) -> int:
    """A skill's file is not ours to write, so its package becomes an inline one."""
    if proposal.status != "pending":
        raise ConflictError(f"This proposal has already been {proposal.status}.")
    note = f"Proposal: {proposal.title}"
    if proposal.mode == SWITCH_OFF_GUARD:
        base = documents.version("profiles")
        document = documents.current.profiles.model_dump(mode="json")
        for profile in document["profiles"].values():
            profile["guards"][proposal.package] = "off"
        return await documents.save("profiles", document, base.version, note, applies=proposal.id)

    base = documents.version("packages")
    try:
        live = await texts.read(proposal.package)
    except NotFoundError:
        message = f"The package {proposal.package} is gone. Reject this proposal."
        raise ConflictError(message) from None
    if _is_stale(proposal, live.source):
        message = f"{proposal.package} has changed since this was proposed. Reject it, or edit the package."
        raise ConflictError(message)
    package = _changed(proposal, live)
    document = {"packages": base.document["packages"] | {proposal.package: package}}
    return await documents.save("packages", document, base.version, note, applies=proposal.id)


def _changed(proposal: Proposal, live: Text) -> Json:
    if proposal.mode == SWITCH_OFF:
        return live.package.model_dump(mode="json") | {"enabled": False}
    text = _proposed_text(proposal, live.source)
    description = live.package.description
    if not description and live.skill:
        description = live.skill.description[:1000]
    needed_tokens = min(estimate_tokens(text), 32_000)  # or the change would be cut off
    return live.package.model_dump(mode="json") | {
        "source": "inline",
        "text": text,
        "description": description,
        "max_tokens": max(live.package.max_tokens, needed_tokens),
    }
