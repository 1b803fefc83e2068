"""What steering costs: a running server in front of a backend, beside that backend's own chat route as the peer."""

import random
from collections.abc import Iterator

from tandem.actors.errors import TandemError
from tandem.ops.bench.traffic import AGENT_TOOLS, Timed, filler, timed, tool_turn, user
from tandem.ops.client import Client
from tandem.ops.measure.figures import Figure, Options, medians

_STEPS = 15  # in a round
_HEADERS = {"Connection": "close"}  # llama.cpp closes it after a stream anyway, and does not say so
_SETTINGS = {"tools": AGENT_TOOLS, "temperature": 0, "max_tokens": 1}


def _turns(client: Client, chance: random.Random) -> tuple[Timed, Timed, list[float]]:
    """A chat's first and second turn. The second is then repeated, so that the model has nothing left to read."""
    history = [{"role": "system", "content": filler(1_000, chance)}, user("Add a --quiet flag to the export command.")]
    history += tool_turn(0, filler(100, chance))
    first = timed(client, _SETTINGS | {"messages": history}, _HEADERS)
    body = _SETTINGS | {"messages": history + tool_turn(1, "Done.")}
    return first, timed(client, body, _HEADERS), [timed(client, body, _HEADERS).total_s * 1000 for _ in range(_STEPS)]


def measure(options: Options) -> Iterator[Figure]:
    if not options.peers:
        raise TandemError("The suite steering needs the backend as its peer; give --peer NAME=URL.")
    clients = {"tandem": options.client()} | {name: Client(url, ours=False) for name, url in options.peers.items()}
    chance = random.Random(0)
    steps_ms: dict[str, list[float]] = {name: [] for name in clients}
    kept: dict[str, list[float]] = {name: [] for name in clients}
    for _ in range(options.rounds):
        for name, client in clients.items():
            first, second, times_ms = _turns(client, chance)
            steps_ms[name] += times_ms
            kept[name].append(100 * min(1, second.cached_tokens / max(1, first.prompt_tokens)))
    yield from medians("a step of one token, all cached", steps_ms, "ms")
    yield from medians("of the first turn, cached in the second", kept, "%")
