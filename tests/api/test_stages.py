"""The server's own list of stages and its chat handler, with no server: the model and the actors are fakes."""

import asyncio
import contextlib
import json
import math
from contextlib import aclosing
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest
from pydantic import BaseModel

from tandem.actors.chat.events import Accepted, Delta, Finished, ToolCallDelta, Usage
from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.actors.errors import BackendError, ContextLengthError
from tandem.actors.messages.store import ReadWorkerSteps, SaveWorkerSteps
from tandem.actors.messages.worker import BlockResult
from tandem.actors.settings import Settings
from tandem.api.activity import Activity
from tandem.api.app import build_app
from tandem.api.chat.completions import Completions
from tandem.api.chat.stage import chain
from tandem.api.chat.stages import chat_stages
from tandem.api.chat.tracing import TraceTurn
from tandem.api.chat.traffic import Traffic
from tandem.api.chat.turn import Turn
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.plan import Plan
from tandem.api.devices.device import Device
from tandem.api.devices.windows import Ticket
from tandem.api.memory.extractor import MemoryExtractor
from tandem.api.metrics import Metrics
from tandem.api.reasoners.reasoner import Reasoner
from tandem.api.routes.chat import add_chat_route
from tandem.api.routes.common import new_router
from tandem.api.web.chat_handler import ChatHandler
from tandem.api.web.created_models import CreatedModels
from tandem.api.web.model_names import ModelNames
from tandem.api.web.sign_in import SignIn
from tandem.api.wire.formats import FORMATS
from tandem.api.workers.calls import Calls
from tandem.api.workers.loop import ToolLoop
from tandem.api.workers.stage import RunWorker
from tandem.api.workers.steps import HiddenSteps
from tandem.packages.workforce.profile import WorkerProfile

STALL = object()
BOSS = "worker/lab.boss"


def call(name, **arguments):
    return Delta(tool_calls=(ToolCallDelta(0, json.dumps(arguments), f"call_{name}", name),))


def text_of(events):
    return "".join(event.content for event in events if isinstance(event, Delta))


class Model:
    """Each answer of its script is an error, or a list of texts, deltas, errors and STALL."""

    def __init__(self):
        self.script, self.requests, self.running = [], [], 0
        self.stalled = asyncio.Event()

    async def generate(self, request):
        self.requests.append(request)
        answer = self.script.pop(0)
        if isinstance(answer, Exception):
            raise answer
        self.running += 1
        try:
            yield [Accepted()]
            for piece in answer:
                if isinstance(piece, Exception):
                    raise piece
                if piece is STALL:
                    self.stalled.set()
                    await asyncio.Event().wait()
                yield [Delta(piece) if isinstance(piece, str) else piece]
            yield [Finished("stop", Usage(7, 3))]
        finally:
            self.running -= 1


class Actors:
    """The store, and the journal in it."""

    def __init__(self):
        self.steps, self.rows = {}, []

    async def ask(self, name, message):
        match message:
            case SaveWorkerSteps(key, record):
                self.steps[key] = record
            case ReadWorkerSteps(keys):
                return {key: self.steps[key] for key in keys if key in self.steps}
        return 1

    def write(self, kind, **fields):
        self.rows.append((kind, fields))


class Chats:
    def __init__(self):
        self.model, self.store, self.traffic, self.metrics = Model(), Actors(), Traffic(), Metrics()
        self.answered = []
        self.traffic.on_answered.append(self.answered.append)
        self.device = Device(list, self.metrics, Activity())
        reasoner = Reasoner("fake", self.device, self.model.generate)
        reasoners = SimpleNamespace(choose=lambda *_: reasoner, held=lambda *_: contextlib.nullcontext(reasoner))
        roles = SimpleNamespace(roles={"reasoner": SimpleNamespace(latency_budget_ms=None)}, mode=lambda _: "off")
        documents = SimpleNamespace(current=SimpleNamespace(roles=roles, profiles=SimpleNamespace(profiles={})))
        documents.served_model = "fake"
        lookup = SimpleNamespace(name="lookup", description="", parameters={}, annotations=None)
        roster = {
            "lab.boss": WorkerProfile("lab.boss", "Lead.", (lookup,), False, None, ("lab.aide",), ()),
            "lab.aide": WorkerProfile("lab.aide", "Help.", (), False, None, (), ()),
        }
        processes = SimpleNamespace(ask=self._run_block)
        loop = ToolLoop(roster, 3, reasoners, processes, Calls(processes, self.store, self.metrics))
        self.blocks_run = 0
        self.stages = chat_stages(
            traffic=self.traffic,
            documents=documents,
            conductor=SimpleNamespace(plan=self._plan),
            reasoners=reasoners,
            extractor=MemoryExtractor(self.store, None, self.store),
            journal=self.store,
            metrics=self.metrics,
            trace=TraceTurn([]),
            fit_client=lambda turn, request, rest: rest(turn, request),
            check=lambda turn, request, rest: rest(turn, request),
            run_worker=RunWorker(loop, self.store, None, documents),
        )
        self.ask_model = Completions(documents, self.metrics, Activity()).for_turn

    async def _plan(self, request, caller, **_):
        return Plan("client", "agent", session="s", notes=((0, " A note."),))

    async def _run_block(self, worker_id, message):
        self.blocks_run += 1
        return BlockResult("found", ok=True)

    def start(self, model="tandem"):
        turn = Turn(ChatRequest((ChatMessage("user", "Go."),)), Caller("http://localhost"), model)
        return chain(self.stages, self.ask_model)(turn, turn.request)

    async def run(self, model="tandem"):
        return [event async for batch in self.start(model) for event in batch]

    @property
    def outcomes(self):
        return [fields["outcome"] for kind, fields in self.store.rows if kind == "turn"]

    def assert_idle(self):
        """An idle question is given the device only when no chat holds it."""
        assert (self.model.running, self.traffic.in_flight) == (0, 0)

        scheduler = self.device.scheduler
        assert scheduler.ask(Ticket(1, "idle", math.inf), 0) != []
        scheduler.slice_ended(1, 0, finished=True, took_s=0)


@pytest.fixture
async def chats():
    return Chats()


async def test_a_chat_is_planned_noted_filtered_and_recorded(chats):
    chats.model.script = [["Sure.<tandem_memory ", 'op="add">Likes tea.</tandem_memory>']]
    assert text_of(await chats.run()) == "Sure."
    assert chats.model.requests[0].messages[0].note == " A note."
    assert [kind for kind, _ in chats.store.rows] == ["memory", "turn"]
    assert [turn.answer for turn in chats.answered] == ["Sure."]
    chats.assert_idle()


async def test_notes_give_way_to_an_overflow_until_there_are_none(chats):
    chats.model.script = [ContextLengthError.of(9, 8), ContextLengthError.of(9, 8)]
    with pytest.raises(ContextLengthError):
        await chats.run()
    assert [request.messages[0].note for request in chats.model.requests] == [" A note.", ""]


@pytest.mark.parametrize("error", [BackendError("Gone."), ContextLengthError("Full.")])
async def test_a_model_that_fails_in_mid_answer_is_not_asked_again(chats, error):
    chats.model.script = [["Half", error]]
    with pytest.raises(type(error)):
        await chats.run()
    assert (chats.outcomes, chats.answered) == ([f"error: {error.type}"], [])
    chats.assert_idle()


@pytest.mark.parametrize("model", ["tandem", BOSS])
async def test_a_stage_that_fails_stops_the_model(chats, model):
    async def broken(turn, request, rest):
        async with aclosing(rest(turn, request)) as batches:
            yield await anext(batches)
            raise RuntimeError("a bug")

    chats.stages.append(broken)
    chats.model.script = [["Half", STALL]]
    with pytest.raises(RuntimeError, match="a bug"):
        await chats.run(model)
    chats.assert_idle()


@pytest.mark.parametrize("model", ["tandem", BOSS])
@pytest.mark.parametrize("waiting", [False, True])
async def test_a_client_that_leaves_stops_the_model(chats, model, waiting):
    chats.model.script = [["Half", STALL]]
    if waiting:
        reading = asyncio.create_task(chats.run(model))
        await chats.model.stalled.wait()
        reading.cancel()
        await asyncio.wait([reading])
    else:
        async with aclosing(chats.start(model)) as batches:
            await anext(batches)
            assert (chats.model.running, chats.traffic.in_flight) == (1, 1)
    assert (chats.outcomes, chats.answered) == (["cancelled"], [])
    chats.assert_idle()


async def test_a_workers_step_that_fails_is_resumed_by_a_retry(chats):
    chats.model.script = [[call("lookup")], BackendError("Gone."), ["Done."]]
    with pytest.raises(BackendError):
        await chats.run(BOSS)
    chats.assert_idle()
    assert text_of(await chats.run(BOSS)) == "Done."
    assert (chats.model.requests[-1].messages[-1].text, chats.blocks_run) == ("found", 1)


async def test_a_workers_steps_are_stored_in_format_1(chats):
    chats.model.script = [[call("lookup")], ["Done."]]
    await chats.run(BOSS)
    (record,) = filter(None, chats.store.steps.values())
    assert record[1] == {
        "role": "assistant",
        "text": "",
        "tool_calls": [{"id": "call_lookup", "name": "lookup", "arguments": "{}"}],
        "tool_call_id": "",
        "reasoning": "",
        "note": "",
        "wire": None,
    }

    chats.store.steps = {"8fbbda6fa31272943305dbf6f6ce7879": record}  # a key without a caller, as homes may hold
    history = (ChatMessage("user", "Go."), ChatMessage("assistant", "Done."), ChatMessage("user", "And?"))
    recalled, _ = await HiddenSteps(chats.store, "lab.boss", ChatRequest(history), "").recall()
    assert "found" in [message.text for message in recalled]


async def insist(turn, request, rest):
    """Withdraws a refusal, and asks again."""
    batches = [batch async for batch in rest(turn, request)]
    if "No." in map(text_of, batches):
        batches = [batch async for batch in rest(turn, replace(request, stop=("No",)))]
    for batch in batches:
        yield batch


async def test_a_last_stage_can_ask_the_model_again(chats):
    chats.stages.append(insist)
    chats.model.script = [["No."], ["Yes."]]
    assert text_of(await chats.run()) == "Yes."
    first, second = chats.model.requests
    assert second == replace(first, stop=("No",))
    assert chats.outcomes == ["stop"]


async def test_a_last_stage_sees_each_call_of_a_worker_and_of_its_delegate(chats):
    chats.stages.append(insist)
    answers = [[call("lookup")], [call("delegate", worker="lab.aide", task="Count.")], ["Three."], ["Done."]]
    chats.model.script = [reply for answer in answers for reply in (["No."], answer)]
    assert text_of(await chats.run(BOSS)) == "Done."
    retries = [request.messages for request in chats.model.requests if request.stop]
    assert [messages[0].text for messages in retries] == ["Lead.", "Lead.", "Help.", "Lead."]
    assert retries[-1][-1].text == "Three."


class Prompt(BaseModel):
    prompt: str
    stream: bool = False


class PlainFormat:
    """Unlike OpenAI's in everything that a format owns."""

    path = "/plain"
    body_type = Prompt

    def credential(self, headers):
        return headers.get("x-key", "")

    def model(self, body):
        return None

    def read(self, body, sent):
        return ChatRequest((ChatMessage("user", body.prompt),), stream=body.stream)

    def reply(self, body, model):
        return SimpleNamespace(
            media_type="text/plain",
            whole=lambda events: {"said": text_of(events)},
            chunks=lambda events: text_of(events).encode(),
            end=lambda error: f"|{error and error.message}".encode(),
        )

    def error_body(self, error):
        return {"refused": error.status}


async def test_a_second_wire_format_needs_only_its_registration(chats, request):
    FORMATS.append(plain := PlainFormat())
    request.addfinalizer(FORMATS.pop)
    settings, sign_in = Settings(api_key="the-key"), SignIn("admin")
    handler = ChatHandler(
        settings,
        sign_in,
        ModelNames(settings, (), dict, None, CreatedModels(settings.home)),
        chain(chats.stages, chats.ask_model),
    )
    app = build_app(SimpleNamespace(settings=settings, sign_in=sign_in, metrics=chats.metrics, chats=handler))
    add_chat_route(router := new_router(), plain)
    app.include_router(router)
    chats.model.script = [["Hello."], ["Half", BackendError("Gone.")]]

    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:

        async def post(key="the-key", **body):
            return await client.post("/plain", json=body, headers={"x-key": key})

        assert (await post(prompt="Hi")).json() == {"said": "Hello."}
        assert (await post(prompt="Hi", stream=True)).text == "Half|Gone."
        assert (await post(key="wrong", prompt="Hi")).json() == {"refused": 401}
        assert (await post(stream=True)).json() == {"refused": 400}
