"""What the conductor adds in front of a backend, and how many turns its single API actor can carry."""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tandem.ops.bench.figures import Figure, Options, alternating, medians, scratch, seconds
from tandem.ops.bench.instant_backend import instant_backend
from tandem.ops.bench.traffic import AGENT_TOOLS, filler, timed, tool_turn, user
from tandem.ops.client import Client
from tandem.ops.launch import Launched

_TURNS = 600


def measure(options: Options) -> Iterator[Figure]:
    chance = random.Random(0)
    opening = [{"role": "system", "content": filler(1500, chance)}, user("Add a --quiet flag to the export command.")]
    history = opening + [message for number in range(8) for message in tool_turn(number, filler(200, chance))]

    def first_token_ms(client: Client, pause_s: float = 0.02) -> float:
        time.sleep(pause_s)  # the last turn's journal row is no part of this one
        return (
            timed(client, {"messages": history + tool_turn(8, filler(200, chance)), "tools": AGENT_TOOLS}).first_s
            * 1000
        )

    with scratch() as folder, instant_backend() as backend:
        arguments = ("--backend", f"up={backend}", "--model", "backend:up/any", "--deciders", "minilm")
        with Launched(folder / "home", *arguments) as server:
            clients = {"tandem": server.client(), "backend alone": Client(backend, ours=False)}
            timed(clients["tandem"], {"messages": opening, "tools": AGENT_TOOLS})
            samples = alternating(
                {name: partial(first_token_ms, c) for name, c in clients.items()}, 50 * options.rounds
            )
            yield from medians("first token of a tool turn", samples, "ms")
            with ThreadPoolExecutor(8) as pool:
                took_s = seconds(lambda: list(pool.map(first_token_ms, [clients["tandem"]] * _TURNS, [0] * _TURNS)))
            yield Figure("tool turns through one API actor", "tandem", _TURNS / took_s, "a second")
