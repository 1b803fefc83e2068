"""One request and its answer, as the stages know it."""

from dataclasses import dataclass, field

from tandem.actors.chat.events import Finished
from tandem.actors.chat.request import ChatRequest
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.plan import Plan
from tandem.api.documents.whole import Documents
from tandem.api.reasoners.reasoner import Reasoner

WORKER = "worker/"  # opens a worker's name as a model, and as an actor


@dataclass(slots=True)
class Turn:
    request: ChatRequest  # as the client sent it
    caller: Caller
    model: str
    plan: Plan | None = None  # known by the first event
    planning_ms: float = 0.0
    answer: str = ""
    finished: Finished | None = None
    reasoner: Reasoner | None = None  # chosen before the first call of the model
    guards: list[str] = field(default_factory=list)  # those that have acted
    stands_for: dict[str, str] = field(default_factory=dict)  # the client's tools, by the names that the model sees
    notices: list[str] = field(default_factory=list)  # of answers that they could not mend
    documents: Documents | None = None  # drafts that it tries, in place of the live ones

    @property
    def worker_id(self) -> str | None:
        if not self.model.startswith(WORKER):
            return None
        return self.model.removeprefix(WORKER)
