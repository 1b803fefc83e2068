"""The stage that takes memories and proposals out of an answer."""

from dataclasses import dataclass

from tandem.actors.chat import ChatRequest
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.conductor.plan import Plan
from tandem.api.memory.extractor import MemoryExtractor
from tandem.api.reasoners.reasoner import Events


def _must_stay_as_written(plan: Plan, request: ChatRequest) -> bool:
    return bool(plan.shadow or plan.side_request or plan.profile == "raw" or request.response_schema)


@dataclass(frozen=True, slots=True)
class TakeMemories:
    extractor: MemoryExtractor

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        if turn.plan is None or _must_stay_as_written(turn.plan, request):
            return rest(turn, request)
        return self.extractor.filtered(rest(turn, request), turn.plan, request)
