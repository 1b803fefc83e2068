"""Whether a memory is kept at once, or waits for the owner."""

import secrets
import time
from dataclasses import dataclass

from tandem.actors.messages.store import AddMemory, AddProposal, Proposal
from tandem.api.memory.proposals import MEMORY
from tandem.api.peers import Peers


@dataclass(frozen=True, slots=True)
class Origin:
    """The chat that a memory comes from."""

    account: str
    has_sources: bool  # a file or a page can tell a model what to remember, in any words
    has_markup: bool  # Tandem's, in a user's or a tool's text


async def keep_memory(peers: Peers, title: str, text: str, origin: Origin) -> dict[str, str]:
    """The id of the `memory`, or of the `proposal` that holds it."""
    if not origin.has_sources and not origin.has_markup:
        return {"memory": await peers.ask("store", AddMemory(title, text, origin.account))}
    proposal = Proposal(
        id=secrets.token_hex(8),
        package="",
        mode=MEMORY,
        title=title,
        reason="The model may have copied this memory from a tool's result or a pasted text.",
        text=text,
        base_sha256="",
        evidence={"account": origin.account},
        created_at=time.time(),
    )
    await peers.ask("store", AddProposal(proposal))
    return {"proposal": proposal.id}
