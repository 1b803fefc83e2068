"""Released classes and functions whose shape the server does not use, built on the ones that it does.

`packages/former_names/api.toml` points their released names here.
"""

import asyncio
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from fastapi import Request
from starlette.responses import Response

from tandem.api.chat.completions import Completions
from tandem.api.chat.memories import TakeMemories
from tandem.api.chat.notes import add_notes
from tandem.api.chat.planning import PlanTurn
from tandem.api.chat.recording import RecordTurn
from tandem.api.chat.stage import Stage, chain
from tandem.api.chat.traffic import Traffic
from tandem.api.chat.turn import Turn
from tandem.api.conductor.classifier import Classifier
from tandem.api.conductor.conductor import Conductor
from tandem.api.documents.live import LiveDocuments
from tandem.api.journal import Journal
from tandem.api.memory.extractor import MemoryExtractor
from tandem.api.metrics import Metrics
from tandem.api.peers import Peers
from tandem.api.reasoners.reasoner import Events, Reasoners
from tandem.api.routes.common import Server
from tandem.api.services import Services
from tandem.api.web.chat_response import TurnResponse
from tandem.api.wire.format import ReplyWriter
from tandem.api.wire.formats import OPENAI_CHAT
from tandem.api.wire.openai_chat.body import ChatBody
from tandem.api.workers.calls import Calls
from tandem.api.workers.loop import ToolLoop
from tandem.api.workers.processes import Processes
from tandem.api.workers.stage import RunWorker
from tandem.packages.workforce.profile import WorkerProfile


@dataclass(frozen=True, slots=True)
class Turns:
    conductor: Conductor
    reasoners: Reasoners
    completions: Completions
    blocks: MemoryExtractor
    journal: Journal
    metrics: Metrics

    def run(self, turn: Turn) -> Events:
        stages: list[Stage] = [
            RecordTurn(self.conductor, self.journal, self.metrics),
            PlanTurn(self.conductor, self.reasoners),
            TakeMemories(self.blocks),
            add_notes,
        ]
        return chain(stages, self.completions.for_turn)(turn, turn.request)


@dataclass
class Workers:
    roster: Mapping[str, WorkerProfile]
    most_steps: int
    processes: Processes
    peers: Peers
    reasoners: Reasoners
    completions: Completions
    classifier: Classifier
    documents: LiveDocuments
    journal: Journal
    metrics: Metrics
    _under_way: Counter[str] = field(default_factory=Counter)
    _abandoned: dict[str, asyncio.Task[None]] = field(default_factory=dict)

    def run(self, turn: Turn) -> Events:
        calls = Calls(self.processes, self.journal, self.metrics, self._abandoned)
        loop = ToolLoop(self.roster, self.most_steps, self.reasoners, self.processes, calls)
        stage = RunWorker(loop, self.peers, self.classifier, self.documents, self._under_way)
        return stage(turn, turn.request, self.completions.for_turn)


def turns_of(server: Services) -> Turns:
    return Turns(
        server.conductor, server.reasoners, server.completions, server.extractor, server.journal, server.metrics
    )


def workers_of(server: Services) -> Workers:
    return Workers(
        server.roster,
        server.settings.worker_steps,
        Processes(server.peers, server.settings.block_timeout_s),
        server.peers,
        server.reasoners,
        server.completions,
        server.classifier,
        server.documents,
        server.journal,
        server.metrics,
    )


class ChatResponse(TurnResponse):
    def __init__(self, turn: Turn, events: Events, reply: ReplyWriter, traffic: Traffic, *, stream: bool) -> None:
        counted = traffic.count(turn, turn.request, lambda *_: events)
        super().__init__(turn, counted, reply, stream=stream)


async def complete_chat(body: ChatBody, request: Request, server: Server) -> Response:
    return await server.chats.answer(OPENAI_CHAT, body, request)
