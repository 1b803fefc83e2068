"""What a decider that is asked without pause costs a chat: under Tandem's windows, and as the vendor's own server."""

import contextlib
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import laya

from tandem.actors.errors import TandemError
from tandem.ops.bench.traffic import filler, story, timed, user
from tandem.ops.client import Client
from tandem.ops.launch import Launched, free_port
from tandem.ops.measure.figures import SMALL_MODEL, Figure, Options, alternating, medians, p95, scratch, seconds

_Load = Callable[[], object]  # asks a decider once

_QUESTION = "Does this show a failure?"
_TYPED = {"q": {"type": "noul", "instructions": _QUESTION}}
_VENDOR = """import sys, laya, uvicorn
from laya.serve import create_app
router = laya.Router()
router.attach("english", laya.load(sys.argv[1], device="cpu"))
uvicorn.run(create_app(router), host="127.0.0.1", port=int(sys.argv[2]), log_level="error")"""


def _ask(client: Client, texts: list[str]) -> None:
    body = {"question": _QUESTION, "texts": texts, "model": "laya", "deadline_ms": 60_000}
    client.call("POST", "/v1/laya/ask", body)


@contextlib.contextmanager
def _without_pause(ask: Callable[[], object]) -> Iterator[list[float]]:
    """Gives the times at which answers came. A question still open at the end is waited for."""
    stop = threading.Event()
    answered = []

    def keep_asking() -> None:
        while not stop.is_set():
            with contextlib.suppress(TandemError):
                ask()
                answered.append(time.perf_counter())

    asker = threading.Thread(target=keep_asking)
    asker.start()
    try:
        yield answered
    finally:
        stop.set()
        asker.join()


def _first_token_p95(client: Client, chance: random.Random, count: int) -> float:
    times = []
    for _ in range(count):
        time.sleep(chance.uniform(0.1, 0.3))
        greeting = user(f"Hello, how are you? {chance.randrange(10**6)}")
        times.append(timed(client, {"messages": [greeting], "max_tokens": 1}).first_s * 1000)
    return p95(times)


def _set_window(client: Client, window: str) -> None:
    live = client.call("GET", "/v1/conductor/documents/roles")
    live["document"]["roles"]["ask"]["window"] = window
    edit = {"document": live["document"], "base_version": live["version"]}
    client.call("PUT", "/v1/conductor/documents/roles", edit)


@contextlib.contextmanager
def _vendors_server(folder: Path) -> Iterator[Callable[[str], object]]:
    port = free_port()
    client = Client(f"http://127.0.0.1:{port}", ours=False)

    def ask(text: str) -> object:
        body = {"state": text, "questions": _TYPED, "model": "english"}
        return client.call("POST", "/v1/systemone", body)

    with subprocess.Popen([sys.executable, "-c", _VENDOR, folder, str(port)]) as process:
        try:
            for _ in range(240):
                with contextlib.suppress(TandemError):
                    client.call("GET", "/health")
                    break
                time.sleep(0.5)
            ask("warm")
            yield ask
        finally:
            process.kill()


def _first_tokens(
    client: Client,
    loads: Mapping[str, _Load],
    chance: random.Random,
    chats: int,
) -> Iterator[Figure]:
    yield Figure("first token at p95", "quiet", _first_token_p95(client, chance, chats), "ms")
    for name, load in loads.items():
        with _without_pause(load):
            yield Figure("first token at p95", name, _first_token_p95(client, chance, chats), "ms")


def _decoding(
    client: Client,
    ask_tandem: _Load,
    ask_vendor: _Load,
    chance: random.Random,
    rounds: int,
) -> Iterator[Figure]:
    answers_in_decode: list[float] = []

    def decode(load: _Load | None, window: str = "idle", tokens: int = 800) -> float:
        _set_window(client, window)
        if load is None:
            return timed(client, story(chance, tokens)).decode_rate
        with _without_pause(load) as answered:
            run = timed(client, story(chance, tokens))
            if window == "in_decode":
                answers_in_decode.extend(answered)
        return run.decode_rate

    rates = {
        "quiet": partial(decode, None),
        "idle": partial(decode, ask_tandem),
        "in_decode": partial(decode, partial(_ask, client, ["ok"]), window="in_decode"),
        "laya-serve": partial(decode, ask_vendor, tokens=60),
    }
    yield from medians("decode", alternating(rates, rounds), "tokens/s")
    yield Figure("questions answered during decoding", "in_decode", len(answers_in_decode))


def _lone_question(client: Client, checkpoint: Path, text: str, rounds: int) -> Iterator[Figure]:
    agent = laya.load(str(checkpoint), device="cpu")
    subjects = {
        "tandem": partial(seconds, partial(_ask, client, [text])),
        "bare SDK": partial(seconds, partial(agent.predict, text, _TYPED)),
    }
    yield from medians("a lone question", alternating(subjects, rounds), "s")


@contextlib.contextmanager
def _own_server(model: str, checkpoint: Path, **environment: str) -> Iterator[Launched]:
    arguments = ("--model", model, "--deciders", f"laya={checkpoint},minilm")
    with scratch() as folder, Launched(folder / "home", *arguments, environment=environment) as server:
        yield server


def measure(options: Options) -> Iterator[Figure]:
    if options.laya is None:
        raise TandemError("This suite needs --laya, the folder of a checkpoint of laya-english's size.")
    checkpoint = options.laya.absolute()
    model = options.model or SMALL_MODEL
    chance = random.Random(0)
    short = filler(60, chance)
    full = [filler(320, chance) for _ in range(16)]
    with _own_server(model, checkpoint, TANDEM_ASK_RATE="100000") as server:
        client = server.client()
        with _vendors_server(checkpoint) as vendor:
            ask_tandem = partial(_ask, client, [short])
            ask_vendor = partial(vendor, short)
            loads: dict[str, _Load] = {
                "one text": ask_tandem,
                "16 full texts": partial(_ask, client, full),
                "laya-serve, one": ask_vendor,
                "laya-serve, full": partial(vendor, full[0]),
            }
            yield from _first_tokens(client, loads, chance, chats=7 * options.rounds)
            yield from _decoding(client, ask_tandem, ask_vendor, chance, options.rounds)
        yield from _lone_question(client, checkpoint, short, rounds=3 * options.rounds)
    with _own_server(model, checkpoint, TANDEM_DECIDER_PRECISION="int8") as server:
        times_s = [seconds(partial(_ask, server.client(), [short])) for _ in range(3 * options.rounds)]
        yield Figure("a lone question", "tandem, int8", statistics.median(times_s), "s")
