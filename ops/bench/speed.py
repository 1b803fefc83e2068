"""The same requests to Tandem and to its peers, through HTTP."""

import random
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.bench.traffic import AGENT_TOOLS, LONG_PROMPT_TOKENS, Timed, filler, story, timed, tool_turn, user
from tandem.ops.client import Client
from tandem.ops.measure.figures import CASES, Figure, Options, alternating, medians
from tandem.ops.measure.subjects import RAW, peer_model


@dataclass(slots=True)
class _Subject:
    client: Client
    model: str
    chance: random.Random  # seeded alike for all, so that each gets the same requests
    headers: Mapping[str, str] | None = None
    second_turn_tokens: int = 0
    long_prompt: str = ""
    long_prefill_rate: float = 0.0

    def send(self, body: Json) -> Timed:
        return timed(self.client, body | {"model": self.model}, self.headers)


def _decode(subject: _Subject) -> float:
    return subject.send(story(subject.chance, 96)).decode_rate


def _prefill(subject: _Subject) -> float:
    messages = [user(f"{filler(1960, subject.chance)}\n\nSummarise the text above.")]
    first = subject.send({"messages": messages, "max_tokens": 1, "temperature": 0})
    messages += [{"role": "assistant", "content": "It is a list of words."}, user("Even shorter.")]
    second = subject.send({"messages": messages, "max_tokens": 1, "temperature": 0})
    subject.second_turn_tokens = second.prompt_tokens - second.cached_tokens
    return (first.prompt_tokens - first.cached_tokens) / first.first_s


def _long_decode(subject: _Subject) -> float:
    """The prompt is read in the first round, and found in the cache after it."""
    subject.long_prompt = subject.long_prompt or filler(LONG_PROMPT_TOKENS, subject.chance)
    run = subject.send(story(subject.chance, 64, after=subject.long_prompt))
    subject.long_prefill_rate = subject.long_prefill_rate or (run.prompt_tokens - run.cached_tokens) / run.first_s
    return run.decode_rate


def _streams(subject: _Subject) -> float:
    """Tokens a second from the last stream's first token, when all four are decoding."""
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(subject.send, [story(subject.chance, 128) for _ in range(4)]))
    begun = max(run.first_s for run in runs)
    ended = max(run.total_s for run in runs)
    tokens = sum(run.decode_rate * max(0.0, run.total_s - begun) for run in runs)
    return tokens / (ended - begun)


def _rewrite(subject: _Subject) -> float:
    """Tokens a second over the whole request, since the servers need not write the very same answer."""
    source = (CASES / "rewrite.txt").read_text(encoding="utf-8")
    limit = subject.chance.randrange(11, 99)
    task = f"Set LOW_STOCK to {limit} in this file. Reply with the whole file."
    prompt = f"{task}\n\n```python\n{source}```"
    run = subject.send({"messages": [user(prompt)], "max_tokens": 700, "temperature": 0})
    return run.tokens / run.total_s


def _agents(subject: _Subject) -> float:
    """The calls and their results are scripted, so that every server reads the same history."""
    notes = filler(500, subject.chance)
    system = {"role": "system", "content": f"You are a coding agent. Project notes: {notes}"}
    tasks = []
    for part in range(3):
        flag = filler(1, subject.chance)
        tasks.append(user(f"Add a --{flag} flag to the export command in part{part}.py."))
    settings = {"tools": AGENT_TOOLS, "max_tokens": 32, "temperature": 0, "ignore_eos": True}
    results = [[filler(100, subject.chance) for _ in range(8)] for _ in tasks]

    def session(task: Json, outputs: list[str]) -> None:
        messages = [system, task]
        for number, output in enumerate(outputs):
            subject.send({"messages": messages, **settings})
            messages = [*messages, *tool_turn(number, f"{output}\nexit code 0")]

    started_at = time.perf_counter()
    with ThreadPoolExecutor(len(tasks)) as pool:
        list(pool.map(session, tasks, results))
    return time.perf_counter() - started_at


_ROWS: dict[str, tuple[str, str, Callable[[_Subject], float]]] = {
    "decode": ("decode, one stream", "tokens/s", _decode),
    "prefill": ("prefill of 2,000 tokens", "tokens/s", _prefill),
    "long": ("decode after 8,000 tokens", "tokens/s", _long_decode),
    "streams": ("four streams together", "tokens/s", _streams),
    "rewrite": ("rewriting a 60-line file", "tokens/s", _rewrite),
    "agents": ("three agent sessions of eight turns", "s", _agents),
}


def measure(options: Options) -> Iterator[Figure]:
    if unknown := set(options.rows) - set(_ROWS):
        raise TandemError(f"There is no row {min(unknown)!r}; there are {', '.join(_ROWS)}.")
    seed = secrets.randbits(32)
    subjects = {"tandem": _Subject(options.client(), "tandem", random.Random(seed))}
    for name, url in options.peers.items():
        client = Client(url, ours=False)
        subjects[name] = _Subject(client, peer_model(client, options), random.Random(seed))
    for subject in subjects.values():
        subject.send({"messages": [user("Hello")], "max_tokens": 4})
    for row in options.rows or _ROWS:
        name, unit, run = _ROWS[row]
        entrants = dict(subjects)
        if row == "agents":
            # The notes are extra tokens that no peer reads, so their cost is shown apart.
            chance = random.Random(seed + 1)
            entrants["tandem, raw"] = _Subject(options.client(), "tandem", chance, headers=RAW)
        runs = {entrant: partial(run, subject) for entrant, subject in entrants.items()}
        yield from medians(name, alternating(runs, options.rounds), unit)
        if row == "prefill":
            for entrant, subject in subjects.items():
                tokens = subject.second_turn_tokens
                yield Figure("read again on its second turn", entrant, tokens, "tokens")
        if row == "long":
            rates = {entrant: [subject.long_prefill_rate] for entrant, subject in subjects.items()}
            yield from medians("prefill of 8,000 tokens, once", rates, "tokens/s")
