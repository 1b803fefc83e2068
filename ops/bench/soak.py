"""A long mix of every kind of request. Any error but a stated refusal counts, and so does memory that grows."""

import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tandem.actors.errors import TandemError
from tandem.ops.bench.traffic import AGENT_TOOLS, filler, story, timed, tool_turn, user
from tandem.ops.client import Client, ServerError
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import SMALL_MODEL, Figure, Options, scratch

_CLIENTS = 3
_STATED = ("busy", "rate_limit_error", "conflict_error")


def _agent(client: Client, chance: random.Random) -> None:
    messages = [user(f"Fix the bug in the {filler(2, chance)} module.")]
    for number in range(2):
        timed(client, {"messages": messages, "tools": AGENT_TOOLS, "max_tokens": 8})
        messages += tool_turn(number, f"{filler(20, chance)}\nKeyError: 'id'")


def _other_format(client: Client, chance: random.Random) -> None:
    """Messages or Responses, whole or streamed to its last event."""
    words = [user(f"Write a story about {filler(3, chance)}.")]
    path, body, last_event = chance.choice(
        [
            ("/v1/messages", {"messages": words, "max_tokens": 16}, "message_stop"),
            ("/v1/responses", {"input": words, "max_output_tokens": 16}, "response.(completed|incomplete)"),
        ]
    )
    is_streamed = chance.random() < 0.7
    reply = client.fetch(path, body | {"model": "tandem", "stream": is_streamed}).decode()
    if is_streamed and not re.findall(rf"^event: {last_event}\n.*\s*\Z", reply, re.MULTILINE):
        raise TandemError(f"A stream of {path} lacks its last event.")


def _leave_early(client: Client, chance: random.Random) -> None:
    _, chunks = client.stream(story(chance, 500))
    next(chunks, None)


def _ask(client: Client, chance: random.Random) -> None:
    shape = chance.choice([{}, {"choices": ["work", "home"]}])
    body = {"question": "Which is it?", "text": filler(30, chance), "deadline_ms": 2000}
    client.call("POST", "/v1/laya/ask", body | shape)


def _save(client: Client, chance: random.Random) -> None:
    live = client.call("GET", "/v1/conductor/documents/packages")
    live["document"]["packages"]["writing"]["text"] = filler(20, chance)
    edit = {"document": live["document"], "base_version": live["version"]}
    client.call("PUT", "/v1/conductor/documents/packages", edit)


_ACTS: list[Callable[[Client, random.Random], object]] = [
    _agent,
    _other_format,
    _other_format,
    _leave_early,
    _ask,
    _save,
    lambda client, chance: timed(client, story(chance, 24)),
    lambda client, chance: client.call("GET", f"/v1/library/search?q={filler(1, chance)}"),
    lambda client, _: client.call("GET", "/v1/conductor/overview"),
]


def _act_once(client: Client, chance: random.Random) -> str:
    """Returns the outcome's name."""
    act = chance.choice(_ACTS)
    try:
        act(client, chance)
    except TandemError as error:
        if isinstance(error, ServerError) and error.type in _STATED:
            return f"refused: {error.type}"
        return f"ERROR: {error.message[:60]}"
    return "answered"


def _keep_acting(server: Launched, until: float, seed: int) -> Counter[str]:
    client = server.client()
    chance = random.Random(seed)
    outcomes: Counter[str] = Counter()
    while time.monotonic() < until:
        outcomes[_act_once(client, chance)] += 1
        time.sleep(chance.uniform(0, 3))
    return outcomes


def _turns_not_journaled(client: Client) -> float:
    counts = re.findall(r"^tandem_turns_total.* (\S+)$", client.fetch("/metrics").decode(), re.MULTILINE)
    rows = client.call("GET", "/v1/conductor/journal?kind=turn&limit=10000")["rows"]
    return min(10_000, sum(map(float, counts))) - len(rows)


def measure(options: Options) -> Iterator[Figure]:
    model = options.model or SMALL_MODEL
    arguments = ("--model", model, "--deciders", "minilm,self", "--cache-gib", "0.1")
    sizes_mb = []
    with scratch() as folder, Launched(folder / "home", *arguments) as server:
        until = time.monotonic() + options.minutes * 60
        with ThreadPoolExecutor(_CLIENTS) as pool:
            counts = pool.map(partial(_keep_acting, server, until), range(_CLIENTS))
            while time.monotonic() < until:
                time.sleep(options.minutes * 60 / 40)
                sizes_mb.append(server.allocated_bytes() / 1e6)
            outcomes = sum(counts, Counter[str]())
        lost = _turns_not_journaled(server.client())
        actors = server.client().call("GET", "/v1/conductor/actors")["actors"]
    for outcome, count in sorted(outcomes.items()):
        yield Figure(outcome, "tandem", count)
    restarts = sum(actor["restarts"] for actor in actors)
    errors = sum(count for outcome, count in outcomes.items() if "ERROR" in outcome)
    yield Figure("errors and restarts", "tandem", restarts + errors)
    yield Figure("turns that the journal lacks", "tandem", lost)
    for quarter in range(4):
        part = sizes_mb[quarter * len(sizes_mb) // 4 : (quarter + 1) * len(sizes_mb) // 4]
        yield Figure(f"allocated memory, quarter {quarter + 1}", "tandem", statistics.median(part), "MB")
