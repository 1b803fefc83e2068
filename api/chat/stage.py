"""What a stage is, and how a list of them becomes one call."""

from collections.abc import Callable, Sequence

from tandem.actors.chat.request import ChatRequest
from tandem.api.chat.turn import Turn
from tandem.api.reasoners.reasoner import Events

# The stages that come later, and then the model. Each call asks the model anew, and closing its
# events cancels that.
Rest = Callable[[Turn, ChatRequest], Events]

# Gets the request as the earlier stages left it, and may call the rest any number of times. One
# that has nothing to do returns the rest's events as they are, and so costs nothing for each token.
Stage = Callable[[Turn, ChatRequest, Rest], Events]


def _before(stage: Stage, rest: Rest) -> Rest:
    return lambda turn, request: stage(turn, request, rest)


def chain(stages: Sequence[Stage], model: Rest) -> Rest:
    rest = model
    for stage in reversed(stages):
        rest = _before(stage, rest)
    return rest


def except_for_workers(stage: Stage) -> Stage:
    def run(turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        if turn.worker_id:
            return rest(turn, request)
        return stage(turn, request, rest)

    return run
