"""The dashboard's first screen. It never waits long for an actor, and says which one is silent."""

import asyncio
from dataclasses import asdict

from tandem.actors.chat.request import Json
from tandem.actors.deadlines import REPORT_S
from tandem.actors.errors import TandemError
from tandem.actors.messages.store import ReadJournal
from tandem.api.activity import WINDOW_S
from tandem.api.routes.common import Server, new_router
from tandem.api.routes.status import engine_stats
from tandem.api.services import Services
from tandem.api.traces.under_way import turns_under_way

router = new_router("/v1/conductor")

_TURNS_READ = 200
_LATEST_TURNS = 12


def _cached_share(turns: list[Json]) -> float | None:
    prompt_tokens: int = sum(turn.get("prompt_tokens") or 0 for turn in turns)
    cached_tokens: int = sum(turn.get("cached_tokens") or 0 for turn in turns)
    if not prompt_tokens:
        return None
    return cached_tokens / prompt_tokens


async def _turns(server: Services) -> list[Json] | None:
    try:
        return await asyncio.wait_for(server.peers.ask("store", ReadJournal("turn", _TURNS_READ)), REPORT_S)
    except (TandemError, TimeoutError):
        return None


def _chats(server: Services) -> list[Json]:
    with_the_model = server.activity.chats()
    known = {chat.get("id") for chat in with_the_model}
    return with_the_model + [turn for turn in turns_under_way(server.settings.model) if turn["id"] not in known]


def _guard_counts(server: Services) -> list[Json]:
    samples = (sample for family in server.metrics.guards.collect() for sample in family.samples)
    return [sample.labels | {"count": int(sample.value)} for sample in samples]


@router.get("/overview")
async def overview(server: Server) -> Json:
    engines, turns = await asyncio.gather(engine_stats(server), _turns(server))
    expected = [name for name in server.settings.reasoner_names if server.peers[name].state != "unloaded"]
    silent = [name for name in expected if name not in engines]
    if turns is None:
        silent.append("store")
    problems = dict.fromkeys(silent, "It does not answer.")
    problems |= {name: peer.problem for name, peer in server.peers.all.items() if peer.problem}
    engine = server.peers["llm"].model
    chats = _chats(server)
    return {
        "model": asdict(engine) if engine else {"name": server.settings.model},
        "not_ready": server.not_ready(),
        "problems": problems | server.backend_problems(),
        "in_flight": server.traffic.in_flight,
        "waiting": sum(chat["state"] in ("waiting", "loading") for chat in chats),
        "chats": chats,
        "guards": _guard_counts(server),
        "cache_bytes": sum(stats.cache_bytes for stats in engines.values()),
        "cache_budget_bytes": sum(stats.cache_budget_bytes for stats in engines.values()),
        "tokens_per_second": server.activity.tokens_per_second(),
        "is_estimate": server.activity.is_speed_an_estimate(),
        "cached_share": _cached_share(turns or []),
        "window_s": WINDOW_S,
        "timeline": server.activity.timeline(),
        "turns": turns and turns[:_LATEST_TURNS],
    }
