"""The stage that takes memories and proposals out of an answer."""

from dataclasses import dataclass

from tandem.actors.chat.request import ChatRequest
from tandem.api.chat.foreign_markup import has_foreign_markup
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.conductor.plan import Plan
from tandem.api.memory.extractor import MemoryExtractor
from tandem.api.memory.keeping import Origin
from tandem.api.reasoners.reasoner import Events

_TAG_NAME = "tandem_memory"  # in whatever escaping


def origin_of(turn: Turn) -> Origin:
    given = [message for message in turn.request.messages if message.role != "assistant"]
    has_sources = any(message.role == "tool" or _TAG_NAME in message.text for message in given)
    return Origin(turn.caller.account, has_sources or turn.worker_id is not None, has_foreign_markup(turn.request))


def _must_stay_as_written(plan: Plan, request: ChatRequest) -> bool:
    return bool(plan.is_untouched or plan.side_request or request.response_schema)


@dataclass(frozen=True, slots=True)
class TakeMemories:
    extractor: MemoryExtractor

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        if turn.plan is None or _must_stay_as_written(turn.plan, request):
            return rest(turn, request)
        return self.extractor.filtered(rest(turn, request), turn.plan, request, origin_of(turn))
