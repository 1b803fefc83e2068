"""A first token is counted when it comes, even if its text is held back."""

import asyncio
from types import SimpleNamespace

import numpy as np
import pytest

from tandem.actors.chat.events import Accepted, Delta, Finished, Usage
from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool
from tandem.actors.errors import BusyError
from tandem.actors.llm.engine.generation import Generation
from tandem.api.activity import Activity
from tandem.api.chat.completions import Completions
from tandem.api.devices.device import Device
from tandem.api.metrics import Metrics
from tandem.api.reasoners.reasoner import Reasoner
from tests.support.engine import advance
from tests.support.templates import model_with

CALL = '<tool_call>\n{"name": "read", "arguments": {}}\n</tool_call>'
REQUEST = ChatRequest((ChatMessage("user", "Go."),), tools=(Tool("read"),))
END = Finished("stop", Usage(7, 11))


@pytest.mark.parametrize(("text", "first"), [(CALL, Delta()), ("Yes, it is.", Delta("Yes"))])
def test_a_generations_first_token_always_makes_one_delta(text, first):
    model, _ = model_with()
    generation = Generation("one", REQUEST, model)
    steps = []
    for token in model.vocabulary.encode(text)[:3]:
        logits = np.zeros(model.vocabulary.size, np.float32)
        logits[token] = 100
        steps.append(advance(generation, logits))
    assert steps[0] == [first]
    assert Delta() not in steps[1] + steps[2]


async def complete(script, budget_ms=None):
    """The script has batches, and seconds to wait. Gives the batches that are passed on, and the measured speed."""

    async def generate(_):
        for item in script:
            if isinstance(item, float):
                await asyncio.sleep(item)
            else:
                yield item

    roles = SimpleNamespace(roles={"reasoner": SimpleNamespace(latency_budget_ms=budget_ms)})
    metrics, activity = Metrics(), Activity()
    completions = Completions(SimpleNamespace(current=SimpleNamespace(roles=roles)), metrics, activity)
    reasoner = Reasoner("fake", Device(list, metrics, activity), generate)
    return [batch async for batch in completions.run(reasoner, REQUEST)], activity.tokens_per_second()


async def test_a_held_back_token_meets_the_budget_starts_the_clock_and_is_not_passed_on():
    batches, speed = await complete([[Accepted()], [Delta()], 0.2, [Delta("Late."), END]], budget_ms=100)
    assert batches == [[Accepted()], [Delta("Late."), END]]
    assert speed <= 50
    with pytest.raises(BusyError, match="No token came"):
        await complete([[Accepted()], 0.2, [Delta("Late."), END]], budget_ms=100)


async def test_an_answer_that_comes_whole_has_no_speed():
    assert (await complete([[Accepted()], [Delta("Whole."), END]]))[1] is None
