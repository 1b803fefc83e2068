"""The LLM actor and its decode loop, without Ray."""

import asyncio
import threading

import pytest

from tandem.actors.chat.events import Finished
from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.actors.errors import FailedError
from tandem.actors.llm.actor import LlmActor
from tandem.actors.llm.runners import batched
from tandem.actors.llm.runners.generic import GenericRunner
from tandem.actors.messages.llm import Cancel, Generate, Hold, ReadStats, Resume
from tandem.actors.messages.model import Load
from tandem.actors.settings import Settings
from tests.support.models import save_tiny_model
from tests.support.server import eventually


@pytest.fixture(scope="module")
def actor(tmp_path_factory):
    folder = save_tiny_model("lfm2", tmp_path_factory.mktemp("model"))
    return LlmActor(str(folder), Settings(home=tmp_path_factory.mktemp("home"), precision="fp32"), {})


@pytest.fixture(scope="module")
def run(actor):
    """Runs a coroutine on the event loop that the actor was loaded on."""
    with asyncio.Runner() as runner:
        runner.run(actor.receive(Load()))
        yield lambda work: runner.run(asyncio.wait_for(work, 60))
        runner.run(actor.receive(Hold(99, lease_ms=0)))  # after which the thread has nothing more to send


def generate(actor, name, max_tokens=3):
    request = ChatRequest((ChatMessage("user", name),), max_tokens=max_tokens, ignore_eos=True)
    return actor.receive(Generate(name, request))


async def events_of(batches):
    return [event async for batch in batches for event in batch]


@pytest.mark.parametrize("method", ["new_state", "run", "copy_state"])
def test_a_step_that_fails_costs_its_request_alone(actor, run, monkeypatch, method):
    def broken(*_):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(GenericRunner, method, broken)
        with pytest.raises(FailedError, match="MemoryError"):
            system = ChatMessage("system", f"{method} fails")
            run(events_of(actor.receive(Generate(method, ChatRequest((system, ChatMessage("user", "Go.")))))))
    assert isinstance(run(events_of(generate(actor, f"after {method}")))[-1], Finished)


def test_a_cancel_that_comes_before_its_request(actor, run):
    eventually(lambda: not run(actor.receive(ReadStats())).running)  # the figures follow a chat's last event
    steps = run(actor.receive(ReadStats())).steps
    run(actor.receive(Cancel("late")))
    assert run(events_of(generate(actor, "late"))) == []
    assert run(actor.receive(ReadStats())).steps == steps


def test_a_hold_stops_the_steps_and_a_cancel_frees_the_engine(actor, run):
    async def scenario():
        reading = asyncio.create_task(events_of(generate(actor, "endless", 2000)))
        while not (await actor.receive(ReadStats())).running:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await actor.receive(Hold(1, lease_ms=30_000))
        held = await actor.receive(ReadStats())
        await asyncio.sleep(0.2)
        assert await actor.receive(ReadStats()) == held
        await actor.receive(Cancel("endless"))
        assert not any(isinstance(event, Finished) for event in await reading)
        await actor.receive(Resume(1))
        await actor.receive(Hold(2, lease_ms=0))
        assert (await actor.receive(ReadStats())).running == 0

    run(scenario())


def test_a_hold_does_not_wait_for_the_end_of_a_step(tmp_path, monkeypatch):
    folder = save_tiny_model("qwen3", tmp_path / "model")
    actor = LlmActor(str(folder), Settings(home=tmp_path, precision="fp32"), {})
    has_begun, may_go_on = threading.Event(), threading.Event()

    async def scenario():
        await actor.receive(Load())
        monkeypatch.setattr(batched, "pause_point", lambda _: (has_begun.set(), may_go_on.wait(30)))
        answer = asyncio.create_task(events_of(generate(actor, "one step", 1)))
        await asyncio.to_thread(has_begun.wait, 30)
        hold = asyncio.create_task(actor.receive(Hold(1, lease_ms=30_000)))
        await asyncio.sleep(0.05)
        may_go_on.set()
        await hold
        await asyncio.sleep(0.2)
        assert not answer.done()
        await actor.receive(Resume(1))
        assert isinstance((await answer)[-1], Finished)
        await actor.receive(Hold(2, lease_ms=0))

    asyncio.run(asyncio.wait_for(scenario(), 60))
