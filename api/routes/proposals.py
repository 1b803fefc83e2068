"""Proposals: only an admin applies one."""

import secrets
import time
from typing import Literal

from pydantic import BaseModel, Field

from tandem.actors.chat.request import Json
from tandem.actors.errors import UnprocessableError
from tandem.actors.messages.store import (
    AcceptMemory,
    AddProposal,
    Proposal,
    ReadProposal,
    ReadProposals,
    RejectProposal,
)
from tandem.api.checks.registry import CHECKS
from tandem.api.memory import proposals
from tandem.api.routes.common import Server, new_router
from tandem.packages.note import text_sha256
from tandem.packages.package import Name

router = new_router("/v1/conductor/proposals")


class NewProposal(BaseModel, allow_inf_nan=False):
    package: Name
    mode: Literal["replace", "append", "switch-off", "switch-off-guard"]
    title: str = Field(min_length=1, max_length=200)
    reason: str = Field("", max_length=2_000)
    text: str = Field("", max_length=32_000)
    evidence: dict[Name, float] = Field(default_factory=dict, max_length=32)


@router.post("")
async def add_proposal(body: NewProposal, server: Server) -> Json:
    """One that is already pending is not filed twice."""
    source = ""
    if body.mode != proposals.SWITCH_OFF_GUARD:
        source = (await server.texts.read(body.package)).source
    elif body.package not in CHECKS:
        raise UnprocessableError(f"There is no guard {body.package!r}.", param="package")
    proposal = Proposal(secrets.token_hex(8), base_sha256=text_sha256(source), created_at=time.time(), **dict(body))
    await server.peers.ask("store", AddProposal(proposal))
    return {"status": "pending"}


@router.get("")
async def list_proposals(server: Server) -> Json:
    stored = await server.peers.ask("store", ReadProposals())
    profiles = server.documents.current.profiles
    return {"proposals": [await proposals.described(proposal, server.texts, profiles) for proposal in stored]}


@router.post("/{proposal_id}/apply")
async def apply_proposal(proposal_id: str, server: Server) -> Json:
    proposal = await server.peers.ask("store", ReadProposal(proposal_id))
    if proposal.mode == proposals.MEMORY:
        memory_id = await server.peers.ask("store", AcceptMemory(proposal_id))
        server.journal.write("memory", memory=memory_id, by="admin", proposal=proposal_id)
        return {"id": proposal_id, "status": "applied", "memory": memory_id}
    version = await proposals.apply(proposal, server.documents, server.texts)
    name = "profiles" if proposal.mode == proposals.SWITCH_OFF_GUARD else "packages"
    server.journal.write("document", name=name, version=version, proposal=proposal_id)
    return {"id": proposal_id, "status": "applied", "version": version}


@router.post("/{proposal_id}/reject")
async def reject_proposal(proposal_id: str, server: Server) -> Json:
    await server.peers.ask("store", RejectProposal(proposal_id))
    return {"id": proposal_id, "status": "rejected"}
