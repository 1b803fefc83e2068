"""The memory writer: when a session has gone quiet, a decider gates it and a hidden turn writes its memories."""

import asyncio
import logging
import time
from contextlib import aclosing
from dataclasses import dataclass, field

from cachetools import FIFOCache
from pydantic import BaseModel, Field, ValidationError

from tandem.actors.actor import in_background
from tandem.actors.chat.events import Delta
from tandem.actors.chat.request import ChatMessage, ChatRequest, Sampling
from tandem.actors.errors import TandemError
from tandem.api.chat.completions import Completions
from tandem.api.chat.memories import origin_of
from tandem.api.chat.traffic import Traffic
from tandem.api.chat.turn import Turn
from tandem.api.deciding.asking import Asking, Inquiry
from tandem.api.documents.live import LiveDocuments
from tandem.api.helpers.questions import transcript, yes_or_no
from tandem.api.journal import Journal
from tandem.api.memory.keeping import Origin, keep_memory
from tandem.api.peers import Peers
from tandem.api.reasoners.reasoner import Reasoners

log = logging.getLogger(__name__)

_GATE = yes_or_no("Does the user state a lasting fact or preference that would help in a later conversation?")
_TASK = (
    "From this conversation, list the lasting facts and preferences that the user stated, each as one full sentence. "
    'Leave out passwords and keys. Answer as JSON: {"memories": ["..."]}'
)


class _Written(BaseModel):
    memories: list[str] = Field(max_length=3)


@dataclass(slots=True)
class MemoryWriter:
    documents: LiveDocuments
    asking: Asking
    reasoners: Reasoners
    completions: Completions
    peers: Peers
    journal: Journal
    traffic: Traffic
    # In memory only: when each session was last heard, its transcript, and whose it is.
    _sessions: FIFOCache[str, tuple[float, str, Origin]] = field(default_factory=lambda: FIFOCache(64))
    _writing: asyncio.Task[None] | None = None

    def start(self) -> None:
        self.traffic.on_answered.append(self._note)
        self.traffic.on_arrival.append(self._give_way)
        in_background(self._watch())

    def _give_way(self) -> None:
        if self._writing:
            self._writing.cancel()

    def _note(self, turn: Turn) -> None:
        if turn.plan and self.documents.current.roles.mode("memory-writer") != "off":
            self._sessions.pop(turn.plan.session, None)  # so that they stay in the order in which they fell silent
            self._sessions[turn.plan.session] = time.monotonic(), transcript(turn), origin_of(turn)

    async def _watch(self) -> None:
        """An interrupted session keeps its place, and is tried again in the next lull."""
        while True:
            await asyncio.sleep(0.5)
            if not self._sessions or self.traffic.in_flight:
                continue
            session, (heard_at, text, origin) = next(iter(self._sessions.items()))
            if time.monotonic() - heard_at >= self.documents.current.roles.quiet_s:
                self._writing = in_background(self._write(session, text, origin))
                await asyncio.wait([self._writing])
                if not self._writing.cancelled():
                    self._sessions.pop(session, None)

    async def _write(self, session: str, text: str, origin: Origin) -> None:
        role = self.documents.current.roles.roles.get("memory-writer")
        if role is None or role.mode == "off":
            return
        try:
            gate = await self.asking.ask("memory-gate", Inquiry((text,), (_GATE,), asker=session))
            worth = gate.answers[0][0].probabilities[1]
            memories = []
            if worth >= 0.5:
                budget_s = role.latency_budget_ms and role.latency_budget_ms / 1000
                async with asyncio.timeout(budget_s):
                    memories = await self._hidden_turn(text, role.served_by)
            kept: list[str] = []
            if role.mode == "on":
                for memory in memories:
                    kept += (await keep_memory(self.peers, memory[:80], memory, origin)).values()
            self.journal.write(
                "memory",
                session=session,
                by="writer",
                gate=round(worth, 4),
                found=len(memories),
                kept=kept,
            )
        except (TandemError, TimeoutError, ValidationError) as error:
            self.journal.write("memory", session=session, by="writer", error=type(error).__name__)

    async def _hidden_turn(self, text: str, model: str) -> list[str]:
        if self.reasoners.is_unloaded(model):  # no model that somebody is using makes room for a hidden turn
            return []
        prompt = f"<conversation>\n{text}\n</conversation>\n\n{_TASK}"
        request = ChatRequest(
            (ChatMessage("user", prompt),),
            response_schema=_Written.model_json_schema(),
            sampling=Sampling(temperature=0.0),
            max_tokens=300,
            thinking=False,
            caller="the memory writer",
        )
        reasoner = self.reasoners.choose(request, model)
        answer = ""
        async with aclosing(self.completions.run(reasoner, request)) as batches:
            async for batch in batches:
                answer += "".join(event.content for event in batch if isinstance(event, Delta))
        written = _Written.model_validate_json(answer)
        return [memory.strip() for memory in written.memories if memory.strip()]
