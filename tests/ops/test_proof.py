"""What a default model must show, and what any model must."""

import pytest

from tandem.actors import sense
from tandem.actors.errors import StartupError
from tandem.actors.settings import Settings
from tandem.ops.driver.proof import Reply, converse, prove
from tests.support.engine import load
from tests.support.models import save_tiny_model
from tests.support.server import SMALL

HELLO = Reply("Hello!", [], "stop")
CALL = Reply("", [{"name": "get_weather", "arguments": '{"city": "Oslo"}'}], "tool_calls")
ANSWER = Reply("It is 17 degrees.", [], "stop")


def saying(*replies):
    left = iter(replies)

    async def ask(_):
        return next(left)

    return ask


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([Reply("Hello! Hello! Hel", [], "length")], "end its turn"),
        ([Reply("Hello!<|im_end|>", [], "stop")], "end its turn"),
        ([HELLO, ANSWER], "tool call"),
        ([HELLO, CALL, CALL], "result"),
    ],
)
async def test_each_failure_has_its_cause(replies, cause):
    await converse(saying(HELLO, CALL, ANSWER))
    with pytest.raises(StartupError, match=cause):
        await converse(saying(*replies))


@pytest.mark.long
def test_a_real_model_that_is_too_weak_passes_the_perplexity_and_fails_later(tmp_path):
    with pytest.raises(StartupError, match=r"^It does not"):
        prove(Settings(model=SMALL, home=tmp_path, precision="fp32"))


def test_a_model_that_talks_nonsense_is_refused_unless_its_owner_says_otherwise(tmp_path, monkeypatch):
    monkeypatch.setattr(sense, "MIN_CHECKED_PARAMETERS", 0)
    folder = save_tiny_model("qwen3", tmp_path / "model")
    with pytest.raises(StartupError, match="would talk nonsense"):
        load(folder, tmp_path)
    assert load(folder, tmp_path, max_perplexity=0).info.parameters
