"""The kept memories: searched by a model's scripts, listed and deleted by an admin."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Depends, Query, Request

from tandem.actors.chat.request import Json
from tandem.actors.messages.store import DeleteMemory, ReadMemory, SearchMemories
from tandem.api.conductor.grants import account_in
from tandem.api.routes.common import Server, new_router
from tandem.api.routes.library import HitCount, Words
from tandem.api.web.identity import account_of, user_ids
from tandem.api.wire.format import bearer

router = new_router("/v1")


async def _account(request: Request, server: Server, user: Annotated[str, Query(max_length=1000)] = "") -> str:
    if grant := request.scope.get("grant"):
        return account_in(grant)
    return account_of(bearer(request.headers), user_ids({"user": user}, request.headers), server.settings)


Account = Annotated[str, Depends(_account)]


@router.get("/memory/search")
async def search_memories(server: Server, account: Account, q: Words, k: HitCount = 5) -> list[Json]:
    server.memory_rate.take()
    found = await server.peers.ask("store", SearchMemories(q, k, account))
    return [asdict(memory) | {"score": score} for memory, score in found]


@router.get("/memory/{memory_id}")
async def read_memory(memory_id: str, server: Server, account: Account) -> Json:
    server.memory_rate.take()
    return asdict(await server.peers.ask("store", ReadMemory(memory_id, account)))


@router.get("/conductor/memories")
async def list_memories(
    server: Server,
    q: Annotated[str, Query(max_length=1000)] = "",
    limit: Annotated[int, Query(ge=1, le=5000)] = 200,
) -> Json:
    found = await server.peers.ask("store", SearchMemories(q.strip() or None, limit + 1, account=None))
    return {"memories": [asdict(memory) for memory, _ in found[:limit]], "has_more": len(found) > limit}


@router.delete("/conductor/memories/{memory_id}")
async def delete_memory(memory_id: str, server: Server) -> Json:
    await server.peers.ask("store", DeleteMemory(memory_id))
    return {"deleted": memory_id}
