"""The stage that runs a worker's turn: recalls its hidden steps, runs its loop, and keeps the new ones."""

from collections import Counter
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from tandem.actors.chat.events import Delta, Finished, joined_calls
from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.conductor.classifier import Classifier
from tandem.api.conductor.plan import Plan
from tandem.api.documents.live import LiveDocuments
from tandem.api.peers import Peers
from tandem.api.reading.side_requests import side_request
from tandem.api.reasoners.reasoner import Events
from tandem.api.workers.calls import results_by_call
from tandem.api.workers.loop import ToolLoop, whole_calls
from tandem.api.workers.run import Run, prepare_run
from tandem.api.workers.skills import relevant_note
from tandem.api.workers.steps import HiddenSteps
from tandem.packages.workforce.profile import WorkerProfile


@dataclass(slots=True)
class RunWorker:
    loop: ToolLoop
    peers: Peers
    classifier: Classifier
    documents: LiveDocuments
    _under_way: Counter[str] = field(default_factory=Counter)  # by history

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        if turn.worker_id is None:
            return rest(turn, request)
        return self._answer(self.loop.roster[turn.worker_id], turn, request, rest)

    async def _answer(
        self,
        worker: WorkerProfile,
        turn: Turn,
        request: ChatRequest,
        rest: Rest,
    ) -> Events:
        turn.plan = Plan("", "worker")
        if side_request(request):  # a client that wants a title or a summary must not set off a refund
            unarmed = replace(worker, tools=(), tools_vary=False, delegates=())
            run = await prepare_run(unarmed, turn, request, rest, self.loop.processes)
        else:
            run = await self._resume(worker, turn, request, rest)
        under_way = Counter([run.hidden.key] if run.hidden else [])
        self._under_way += under_way
        try:
            async with aclosing(self.loop.run(run)) as batches:
                async for batch in batches:
                    deltas = [event for event in batch if isinstance(event, Delta)]
                    turn.answer += "".join(delta.content for delta in deltas)
                    if isinstance(batch[-1], Finished) and run.hidden:
                        # The calls of the client's tools come in this last batch.
                        shown = ChatMessage("assistant", turn.answer, whole_calls(joined_calls(deltas)))
                        await run.hidden.keep(shown, run.request.messages[-1].note, run.steps)
                    yield batch
        finally:
            self._under_way -= under_way

    async def _resume(self, worker: WorkerProfile, turn: Turn, request: ChatRequest, rest: Rest) -> Run:
        hidden = HiddenSteps(self.peers, worker.id, request, turn.caller.id)
        await self.loop.calls.wait_for_abandoned(hidden.key)
        history, unfinished = await hidden.recall()
        note = await relevant_note(worker.skills, history, self.classifier, self.documents.current)
        history[-1] = replace(history[-1], note=note)
        request = replace(request, messages=tuple(history))
        run = await prepare_run(worker, turn, request, rest, self.loop.processes)
        run.hidden = hidden
        if not self._under_way[hidden.key]:  # a twin that is still running is no retry
            run.steps = unfinished
            run.already_run = results_by_call(unfinished)
        return run
