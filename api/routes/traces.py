"""Traces, and what is made of them: a rule's trial, and the effects that a task needs."""

from typing import Annotated

from fastapi import Query

from tandem.actors.chat.request import ChatRequest, Json
from tandem.api.checks.rules.trial import stopped_answers
from tandem.api.checks.switches import guarding_profile
from tandem.api.documents.profiles import CallRule
from tandem.api.reading.ledger import Ledger
from tandem.api.routes.common import Server, new_router
from tandem.api.wire.formats import OPENAI_CHAT
from tandem.api.wire.openai_chat.body import ChatBody

router = new_router("/v1/conductor")

Id = Annotated[str, Query(max_length=64)]


def _chat(trace: Json) -> ChatRequest:
    sent = {key: trace["chat"][key] for key in ("tools", "messages")}
    return OPENAI_CHAT.read(ChatBody.model_validate(sent), sent)


@router.get("/traces")
async def list_traces(server: Server, session: Id = "", after: Id = "") -> Json:
    return {"kept": server.settings.traces, "traces": server.traces.summaries(session, after)}


@router.get("/traces/{turn}")
async def read_trace(turn: str, server: Server) -> Json:
    return await server.traces.whole(turn)


@router.get("/traces/{turn}/effects")
async def read_effects(turn: str, server: Server) -> Json:
    """Of its tools, but for a shell's, whose effect depends on the command."""
    trace = await server.traces.whole(turn)
    stated = guarding_profile(trace["profile"], server.documents.current.profiles).effects
    ledger = Ledger(_chat(trace), stated, server.reading.for_a_turn())
    actions = ledger.tools_of("read", "write", "edit", "other")
    return await ledger.settled(lambda: {one.call.name: ledger.effect(one) for one in actions})


@router.post("/rules/try")
async def try_rule(rule: CallRule, server: Server, sessions: bool = True) -> Json:
    """On the latest turn of each traced session, which holds that session's history. Without `sessions`, on none."""
    latest = {summary["session"]: summary for summary in server.traces.summaries() if sessions}
    tried = [
        one for one in latest.values() if not rule.applies_to or {one["profile"], one["model"]} & {*rule.applies_to}
    ]
    stopped = []
    for summary in tried:
        chat = _chat(await server.traces.whole(summary["id"]))
        effects = guarding_profile(summary["profile"], server.documents.current.profiles).effects
        async for answer in stopped_answers(rule, chat, effects, server.reading.for_a_turn()):
            stopped.append({"session": summary["session"]} | answer)
    stored = server.documents.current.profiles.call_rules
    return {
        "sentence": rule.sentence,
        "name": rule.default_name,
        "same_as": [name for name, other in stored.items() if other.covers(rule)],
        "kept": server.settings.traces,
        "traced": len(latest),
        "sessions": len(tried),
        "stopped": stopped,
    }
