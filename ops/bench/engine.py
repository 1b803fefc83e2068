"""What the server costs around its engine: memory, Ray and HTTP. And plain transformers, for scale."""

import ctypes
import random
import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForCausalLM

from tandem.actors.chat.request import ChatMessage, ChatRequest, Sampling
from tandem.actors.devices import use_all_cores
from tandem.actors.hub import model_folder
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.engine.step import Engine
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.settings import GIB, Settings
from tandem.ops.bench.traffic import filler, story, timed, user
from tandem.ops.driver.default_model import expected_default
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import Figure, Options, alternating, medians, scratch, seconds
from tandem.ops.measure.subjects import RAW

_TOKENS = 48
_PROMPT_TOKENS = 600
_PEAK_ROUNDS = 300_000_000
_GREETING = "Say hello."  # cached after its first use, so its first token takes one step and overheads stand out


def _in_process(engine: Engine, model: Model, prompt: str, tokens: int, seed: int = 0) -> tuple[float, float]:
    """Milliseconds to the first token, and tokens a second after it."""
    started_at, first_at = time.perf_counter(), 0.0
    request = ChatRequest(
        (ChatMessage("user", prompt),), sampling=Sampling(1.0, seed=seed), max_tokens=tokens, ignore_eos=True
    )
    engine.add(Generation("bench", request, model))
    while engine.busy:
        first_at = time.perf_counter() if engine.step() and not first_at else first_at
    return (first_at - started_at) * 1000, (tokens - 1) / (time.perf_counter() - first_at)


def _read_rate(block: torch.Tensor) -> float:
    """GB/s with every core reading: what bounds a decode step."""
    return block.nbytes / 1e9 / statistics.median(seconds(block.sum) for _ in range(16))


def _peak_rate(kernels: ctypes.CDLL) -> float:
    """Billions of 8-bit products a second with no memory to wait for: what bounds a prompt."""
    started_at = time.perf_counter()
    return float(kernels.multiply_at_peak(_PEAK_ROUNDS) / 1e9 / (time.perf_counter() - started_at))


def _prefill_rate(engine: Engine, model: Model, chance: random.Random) -> float:
    return 1000 * _PROMPT_TOKENS / _in_process(engine, model, filler(_PROMPT_TOKENS, chance), 2)[0]


def _share_of_peak(checkpoint: Checkpoint, engine: Engine, model: Model, rounds: int) -> Iterator[Figure]:
    """Only the layers' weights count as work. The two are measured in turns, since a shared machine's speed varies."""
    if not (kernels := checkpoint.choice.kernels) or model.has_experts:
        return
    weights = checkpoint.weights.skeleton.num_parameters(exclude_embeddings=True)
    runs = {"peak": partial(_peak_rate, kernels), "prefill": partial(_prefill_rate, engine, model, random.Random(2))}
    peak, prefill = map(statistics.median, alternating(runs, rounds).values())
    yield Figure("integer peak", "machine", peak, "G products/s")
    yield Figure(f"prefill of {_PROMPT_TOKENS} tokens", "in-process", prefill, "tokens/s")
    yield Figure("prefill's share of that peak", "tandem", 100 * prefill * weights / 1e9 / peak, "%")


def _packed_bytes(home: Path) -> int:
    """What a decode step reads, where the model runs on the native kernels."""
    return sum(file.stat().st_size for file in (home / "packed").glob("*/*"))


def _plain_rate(name: str) -> float:
    model = AutoModelForCausalLM.from_pretrained(model_folder(name), dtype=torch.bfloat16)

    def took(tokens: int) -> float:
        return seconds(lambda: model.generate(torch.tensor([[1]]), min_new_tokens=tokens, max_new_tokens=tokens))

    took(2)
    return 16 / (took(17) - took(1))


def measure(options: Options) -> Iterator[Figure]:
    name = options.model or expected_default(Settings()).name
    use_all_cores()
    with scratch() as folder, Launched(folder / "home", "--model", name) as server:
        server.wait_for_the_gate()
        client, chance = server.client(), random.Random(0)
        timed(client, story(chance, 8))
        cache_bytes = client.call("GET", "/v1/conductor/overview")["cache_bytes"]
        yield Figure(
            "memory of all processes, less the KV cache",
            "tandem",
            (server.memory_bytes() - cache_bytes) / 1e9,
            "GB",
        )
        checkpoint = Checkpoint(name, model_folder(name), Settings(home=folder / "home"))
        model = checkpoint.load()
        engine, ours, theirs = Engine(model, batch_size=8), random.Random(1), random.Random(1)

        steps_a_token: list[float] = []  # a draft that is right gives a token without reading the weights

        def decode_in_process() -> float:
            body = story(theirs, _TOKENS)
            steps = engine.stats().steps
            rate = _in_process(engine, model, body["messages"][0]["content"], _TOKENS, body["seed"])[1]
            steps_a_token.append((engine.stats().steps - steps - 1) / (_TOKENS - 1))
            return rate

        decode = {
            "HTTP": lambda: timed(client, story(ours, _TOKENS), RAW).decode_rate,
            "in-process": decode_in_process,
        }
        block = torch.from_numpy(np.ones(GIB // 4, np.float32))
        rates = alternating(decode | {"machine": partial(_read_rate, block)}, options.rounds * 2)
        bandwidth = statistics.median(rates.pop("machine"))
        yield from _share_of_peak(checkpoint, engine, model, options.rounds * 2)
        yield from medians("decode", rates, "tokens/s")
        packed_bytes = _packed_bytes(folder / "home")
        first = {
            "HTTP": lambda: (
                timed(client, {"messages": [user(_GREETING)], "max_tokens": 2, "temperature": 0}, RAW).first_s * 1000
            ),
            "in-process": lambda: _in_process(engine, model, _GREETING, 2)[0],
        }
        yield from medians("first token of a cached prompt", alternating(first, options.rounds * 7), "ms")
    if model_folder(name).is_dir():
        yield Figure("decode", "transformers", _plain_rate(name), "tokens/s in bf16")
    yield Figure("memory bandwidth, reading", "machine", bandwidth, "GB/s")
    if packed_bytes:
        steps_a_second = statistics.median(rates["HTTP"]) * statistics.mean(steps_a_token)
        share = packed_bytes / 1e9 * steps_a_second / bandwidth
        yield Figure("decode's share of that bandwidth", "tandem", 100 * share, "%")
