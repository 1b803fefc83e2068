"""One request and its answer, as the stages know it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tandem.actors.chat.events import Finished
from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.plan import Plan
from tandem.api.documents.whole import Documents
from tandem.api.fitting.fitted import Fitting
from tandem.api.reasoners.reasoner import Reasoner
from tandem.api.traces.trace import Trace

WORKER = "worker/"  # opens a worker's name as a model, and as an actor

_MAX_TOOLS_NAMED = 32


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
    fitting: Fitting | None = None  # if the model is shown other tools than the client's
    notices: list[str] = field(default_factory=list)  # of answers that they could not mend
    documents: Documents | None = None  # drafts that it tries, in place of the live ones
    trace: Trace = field(default_factory=Trace)

    @property
    def worker_id(self) -> str | None:
        if not self.model.startswith(WORKER):
            return None
        return self.model.removeprefix(WORKER)

    def tool_names(self, calls: Iterable[ToolCall]) -> list[str]:
        """For the journal, which holds no text of a model's: a name that nobody has offered is left out."""
        offered = {tool.name for request in (self.request, *self.trace.asked[-1:]) for tool in request.tools}
        return [call.name if call.name in offered else "(no such tool)" for call in calls][:_MAX_TOOLS_NAMED]
