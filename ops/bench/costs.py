"""What one request can cost the others: how each reader scales, and how long the worst bodies hold the API's loop."""

import json
import time
import tracemalloc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx

from tandem.ops.bench.instant_backend import instant_backend, serve_arguments
from tandem.ops.bench.readers import READERS, Reading
from tandem.ops.bench.traffic import AGENT_TOOLS, tool_turn, user
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import Figure, Options, scratch, seconds

_SIZE = 1_000
_MB = 10**6
_MIN_BYTES = 4_096  # below this, a peak is the interpreter's noise


def _peak_bytes(reading: Reading) -> int:
    tracemalloc.start()
    try:
        reading()
        return max(_MIN_BYTES, tracemalloc.get_traced_memory()[1])
    finally:
        tracemalloc.stop()


def _scaling(rounds: int) -> Iterator[Figure]:
    for name, of_size in READERS.items():
        small, large = of_size(_SIZE), of_size(10 * _SIZE)
        small_s, large_s = (min(seconds(reading) for _ in range(rounds)) for reading in (small, large))
        yield Figure(name, "time at 10 N", large_s / small_s, "times")
        yield Figure(name, "memory at 10 N", _peak_bytes(large) / _peak_bytes(small), "times")


def _chat(messages: list[object]) -> bytes:
    return json.dumps({"messages": messages, "tools": AGENT_TOOLS}).encode()


def _worst_bodies() -> Iterator[tuple[str, bytes]]:
    yield "an unterminated string of 9 MB", b'{"messages": "' + b"a" * 9 * _MB
    yield "500,000 empty parts", _chat([{"role": "user", "content": [{}] * 500_000}])
    yield "200,000 wrong messages", _chat([1] * 200_000)
    yield "reminders of 31 MB", _chat([user("<system-reminder>" * 1_800_000 + "</system-reminder>")])
    yield "halves of surrogate pairs, 30 MB", _chat([user("\ud83d" * 5 * _MB)])
    yield "the longest text", _chat([user("word " * 790_000)])
    yield "the most messages", _chat([user("Go on.")] * 20_000)
    yield "2,000 tool turns", _chat([user("Fix it."), *(m for n in range(2_000) for m in tool_turn(n, "ok " * 200))])


def _longest_wait_ms(url: str, body: bytes) -> tuple[float, int]:
    """Of /health, while the body is served; and the body's status."""
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as http, ThreadPoolExecutor(1) as pool:
        headers = {"Content-Type": "application/json"}
        http.get("/health")
        sending = pool.submit(http.post, "/v1/chat/completions", content=body, headers=headers)
        longest_s = 0.0
        while not sending.done():
            longest_s = max(longest_s, seconds(lambda: http.get("/health")))
            time.sleep(0.005)
        return longest_s * 1000, sending.result().status_code


def measure(options: Options) -> Iterator[Figure]:
    yield from _scaling(options.rounds)
    with (
        scratch() as folder,
        instant_backend() as backend,
        Launched(folder / "home", *serve_arguments(backend, deciders="minilm")) as server,
    ):
        for name, body in _worst_bodies():
            wait_ms, status = min(_longest_wait_ms(server.url, body) for _ in range(options.rounds))
            yield Figure(f"/health beside {name}", f"HTTP {status}", wait_ms, "ms")
