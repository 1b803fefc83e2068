"""The stage that applies a turn's plan to its request, with as many notes as the context holds."""

from contextlib import aclosing

from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import ContextLengthError
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.conductor.plan import Plan
from tandem.api.reasoners.reasoner import Events


def add_notes(turn: Turn, request: ChatRequest, rest: Rest) -> Events:
    if turn.plan is None or not turn.plan.guided:
        return rest(turn, request)
    return _within_context(turn, turn.plan, request, rest)


async def _within_context(turn: Turn, plan: Plan, request: ChatRequest, rest: Rest) -> Events:
    """A prompt that is refused before its first event is tried again with one note fewer."""
    begun = False
    while True:
        try:
            async with aclosing(rest(turn, plan.apply(request))) as batches:
                async for batch in batches:
                    begun = True
                    yield batch
            return
        except ContextLengthError:
            if begun or not plan.notes:
                raise
        plan = plan.with_first_notes(len(plan.notes) - 1)
        turn.plan = plan
