"""What a decider that is asked without pause costs a chat: under Tandem's windows, and as the vendor's own server."""

import contextlib
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import laya

from tandem.actors.errors import TandemError
from tandem.ops.bench.figures import SMALL_MODEL, Figure, Options, alternating, medians, p95, scratch, seconds
from tandem.ops.bench.traffic import filler, story, timed, user
from tandem.ops.client import Client
from tandem.ops.launch import Launched, free_port

_QUESTION = "Does this show a failure?"
_TYPED = {"q": {"type": "noul", "instructions": _QUESTION}}
_VENDOR = """import sys, laya, uvicorn
from laya.serve import create_app
router = laya.Router()
router.attach("english", laya.load(sys.argv[1], device="cpu"))
uvicorn.run(create_app(router), host="127.0.0.1", port=int(sys.argv[2]), log_level="error")"""


def _ask(client: Client, texts: list[str]) -> None:
    client.call("POST", "/v1/laya/ask", {"question": _QUESTION, "texts": texts, "model": "laya", "deadline_ms": 60_000})


@contextlib.contextmanager
def _without_pause(ask: Callable[[], object]) -> Iterator[list[float]]:
    """Gives the times at which answers came. A question still open at the end is waited for."""
    stop, answered = threading.Event(), []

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
        body = {"messages": [user(f"Hello, how are you? {chance.randrange(10**6)}")], "max_tokens": 1}
        times.append(timed(client, body).first_s * 1000)
    return p95(times)


def _set_window(client: Client, window: str) -> None:
    live = client.call("GET", "/v1/conductor/documents/roles")
    live["document"]["roles"]["ask"]["window"] = window
    client.call("PUT", "/v1/conductor/documents/roles", {"document": live["document"], "base_version": live["version"]})


@contextlib.contextmanager
def _vendors_server(folder: Path) -> Iterator[Callable[[str], object]]:
    port = free_port()
    client = Client(f"http://127.0.0.1:{port}", ours=False)

    def ask(text: str) -> object:
        return client.call("POST", "/v1/systemone", {"state": text, "questions": _TYPED, "model": "english"})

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


def measure(options: Options) -> Iterator[Figure]:
    if options.laya is None:
        raise TandemError("This suite needs --laya, the folder of a checkpoint of laya-english's size.")
    chance, chats, checkpoint = random.Random(0), 7 * options.rounds, options.laya.absolute()
    short, full = filler(60, chance), [filler(320, chance) for _ in range(16)]
    arguments = ("--model", options.model or SMALL_MODEL, "--deciders", f"laya={checkpoint},minilm")
    with (
        scratch() as folder,
        Launched(folder / "home", *arguments, environment={"TANDEM_ASK_RATE": "100000"}) as server,
    ):
        client = server.client()
        one, many = partial(_ask, client, [short]), partial(_ask, client, full)
        answers_in_decode = []

        def decode(load: Callable[[], object] | None, window: str = "idle", tokens: int = 800) -> float:
            _set_window(client, window)
            with contextlib.ExitStack() as stack:
                answered = stack.enter_context(_without_pause(load)) if load else []
                run = timed(client, story(chance, tokens))
                answers_in_decode.extend(list(answered) if window == "in_decode" else [])
            return run.decode_rate

        with _vendors_server(checkpoint) as vendor:
            loads: dict[str, Callable[[], object]] = {
                "one text": one,
                "16 full texts": many,
                "laya-serve, one": partial(vendor, short),
                "laya-serve, full": partial(vendor, full[0]),
            }
            yield Figure("first token at p95", "quiet", _first_token_p95(client, chance, chats), "ms")
            for name, load in loads.items():
                with _without_pause(load):
                    yield Figure("first token at p95", name, _first_token_p95(client, chance, chats), "ms")
            rates = {
                "quiet": partial(decode, None),
                "idle": partial(decode, one),
                "in_decode": partial(decode, partial(_ask, client, ["ok"]), "in_decode"),
                "laya-serve": partial(decode, partial(vendor, short), tokens=60),
            }
            yield from medians("decode", alternating(rates, options.rounds), "tokens/s")
        yield Figure("questions answered during decoding", "in_decode", len(answers_in_decode))
        agent = laya.load(str(checkpoint), device="cpu")
        lone = {"tandem": partial(seconds, one), "bare SDK": partial(seconds, lambda: agent.predict(short, _TYPED))}
        yield from medians("a lone question", alternating(lone, 3 * options.rounds), "s")
    reduced = {"TANDEM_DECIDER_PRECISION": "int8"}
    with scratch() as folder, Launched(folder / "home", *arguments, environment=reduced) as server:
        took_s = statistics.median(seconds(partial(_ask, server.client(), [short])) for _ in range(3 * options.rounds))
        yield Figure("a lone question", "tandem, int8", took_s, "s")
