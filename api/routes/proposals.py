"""Proposals: only an admin applies one."""

from tandem.actors.chat import Json
from tandem.actors.messages.store import ReadProposals, RejectProposal
from tandem.api.memory import proposals
from tandem.api.routes.common import Server, new_router

router = new_router("/v1/conductor/proposals")


@router.get("")
async def list_proposals(server: Server) -> Json:
    stored = await server.peers.ask("store", ReadProposals())
    return {"proposals": [await proposals.described(proposal, server.texts) for proposal in stored]}


@router.post("/{proposal_id}/apply")
async def apply_proposal(proposal_id: str, server: Server) -> Json:
    version = await proposals.apply(proposal_id, server.peers, server.documents, server.texts)
    server.journal.write("document", name="packages", version=version, proposal=proposal_id)
    return {"id": proposal_id, "status": "applied", "version": version}


@router.post("/{proposal_id}/reject")
async def reject_proposal(proposal_id: str, server: Server) -> Json:
    await server.peers.ask("store", RejectProposal(proposal_id))
    return {"id": proposal_id, "status": "rejected"}
