"""What a restart costs: the time to get ready, the wait for a long prompt that was read before, and peak memory."""

import contextlib
import random
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from tandem.actors.settings import Settings
from tandem.ops.bench.instant_backend import instant_backend, serve_arguments
from tandem.ops.bench.traffic import LONG_PROMPT_TOKENS, filler, story, timed
from tandem.ops.driver.default_model import expected_default
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import Figure, Options, medians, scratch
from tandem.ops.measure.subjects import RAW

_CONTEXT = 8192
_SAMPLE_EVERY_S = 2.0


@contextlib.contextmanager
def _sampling_memory(server: Launched, samples: list[int]) -> Iterator[None]:
    done = threading.Event()

    def sample() -> None:
        while not done.wait(_SAMPLE_EVERY_S):
            samples.append(server.memory_bytes())

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield
    finally:
        done.set()
        sampler.join()


def _proxy_start_s(home: Path, backend: str) -> float:
    started_at = time.perf_counter()
    with Launched(home, *serve_arguments(backend, deciders="minilm")):
        return time.perf_counter() - started_at


def measure(options: Options) -> Iterator[Figure]:
    name = options.model or expected_default(Settings()).name
    chance = random.Random(0)
    body = story(chance, 8, after=filler(LONG_PROMPT_TOKENS, chance))
    starts_s, gates_s, waits_s = [], [], []
    memory_bytes: list[int] = []
    with scratch() as folder:
        for _ in range(1 + options.rounds):
            started_at = time.perf_counter()
            with Launched(folder / "home", "--model", name, "--context", _CONTEXT) as server:
                starts_s.append(time.perf_counter() - started_at)
                server.wait_for_the_gate()
                gates_s.append(time.perf_counter() - started_at - starts_s[-1])
                with _sampling_memory(server, memory_bytes):
                    waits_s.append(timed(server.client(), body, RAW).first_s)
                    timed(server.client(), story(chance, 32), RAW)
        with instant_backend() as backend:
            proxy_starts_s = [_proxy_start_s(folder / "home", backend) for _ in range(options.rounds)]
    yield from medians("a start in front of a backend", {"tandem": proxy_starts_s}, "s")
    yield Figure("first start (builds, checks and packs)", "tandem", starts_s[0], "s")
    yield Figure("the quality gate after it, in idle time", "tandem", gates_s[0], "s")
    yield from medians("later starts", {"tandem": starts_s[1:]}, "s")
    yield from medians("first token of 8,000 tokens", {"cold": waits_s[:1], "after a restart": waits_s[1:]}, "s")
    yield Figure("peak memory of all processes, while serving", "tandem", max(memory_bytes) / 1e9, "GB")
