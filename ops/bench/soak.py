"""A long mix of every kind of request. Any error but a stated refusal counts, and so does memory that grows."""

import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from tandem.actors.errors import TandemError
from tandem.ops.bench.figures import SMALL_MODEL, Figure, Options, scratch
from tandem.ops.bench.traffic import AGENT_TOOLS, filler, story, timed, tool_turn, user
from tandem.ops.client import Client, ServerError
from tandem.ops.launch import Launched

_CLIENTS = 3
_STATED = ("busy", "rate_limit_error", "conflict_error")


def _agent(client: Client, chance: random.Random) -> None:
    messages = [user(f"Fix the bug in the {filler(2, chance)} module.")]
    for number in range(2):
        timed(client, {"messages": messages, "tools": AGENT_TOOLS, "max_tokens": 8})
        messages += tool_turn(number, f"{filler(20, chance)}\nKeyError: 'id'")


def _leave_early(client: Client, chance: random.Random) -> None:
    for _ in client.stream(story(chance, 500))[1]:
        break


def _ask(client: Client, chance: random.Random) -> None:
    shape = chance.choice([{}, {"choices": ["work", "home"]}])
    client.call(
        "POST", "/v1/laya/ask", {"question": "Which is it?", "text": filler(30, chance), "deadline_ms": 2000} | shape
    )


def _save(client: Client, chance: random.Random) -> None:
    live = client.call("GET", "/v1/conductor/documents/packages")
    live["document"]["packages"]["writing"]["text"] = filler(20, chance)
    client.call(
        "PUT", "/v1/conductor/documents/packages", {"document": live["document"], "base_version": live["version"]}
    )


_ACTS: list[Callable[[Client, random.Random], object]] = [
    *(_agent, _leave_early, _ask, _save),
    lambda client, chance: timed(client, story(chance, 24)),
    lambda client, chance: client.call("GET", f"/v1/library/search?q={filler(1, chance)}"),
    lambda client, _: client.call("GET", "/v1/conductor/overview"),
]


def measure(options: Options) -> Iterator[Figure]:
    arguments = ("--model", options.model or SMALL_MODEL, "--deciders", "minilm,self", "--cache-gib", "0.1")
    with scratch() as folder, Launched(folder / "home", *arguments) as server:
        until = time.monotonic() + options.minutes * 60

        def keep_going(seed: int) -> Counter[str]:
            client, chance, outcomes = server.client(), random.Random(seed), Counter[str]()
            while time.monotonic() < until:
                try:
                    chance.choice(_ACTS)(client, chance)
                    outcomes["answered"] += 1
                except TandemError as error:
                    stated = isinstance(error, ServerError) and error.type in _STATED
                    outcomes[f"refused: {error.type}" if stated else f"ERROR: {error.message[:60]}"] += 1
                time.sleep(chance.uniform(0, 3))
            return outcomes

        with ThreadPoolExecutor(_CLIENTS) as pool:
            counts, sizes = pool.map(keep_going, range(_CLIENTS)), []
            while time.monotonic() < until:
                time.sleep(options.minutes * 60 / 40)
                sizes.append(server.memory_bytes() / 1e6)
            outcomes = sum(counts, Counter[str]())
        restarts = sum(actor["restarts"] for actor in server.client().call("GET", "/v1/conductor/actors")["actors"])
    yield from (Figure(outcome, "tandem", count) for outcome, count in sorted(outcomes.items()))
    yield Figure("errors and restarts", "tandem", restarts + sum(n for name, n in outcomes.items() if "ERROR" in name))
    for quarter in range(4):
        part = sizes[quarter * len(sizes) // 4 : (quarter + 1) * len(sizes) // 4]
        yield Figure(f"memory, quarter {quarter + 1}", "tandem", statistics.median(part), "MB")
