"""What the conductor adds in front of a backend, and how many turns its single API actor can carry."""

import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tandem.ops.bench.instant_backend import instant_backend, serve_arguments
from tandem.ops.bench.traffic import AGENT_TOOLS, filler, timed, tool_turn, user
from tandem.ops.client import Client
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import Figure, Options, alternating, medians, scratch, seconds

_TURNS = 600


def measure(options: Options) -> Iterator[Figure]:
    chance = random.Random(0)
    system = {"role": "system", "content": filler(1500, chance)}
    opening = [system, user("Add a --quiet flag to the export command.")]
    history = list(opening)
    for number in range(8):
        history += tool_turn(number, filler(200, chance))

    def first_token_ms(client: Client, pause_s: float = 0.02) -> float:
        time.sleep(pause_s)  # the last turn's journal row is no part of this one
        messages = history + tool_turn(8, filler(200, chance))
        return timed(client, {"messages": messages, "tools": AGENT_TOOLS}).first_s * 1000

    with scratch() as folder, instant_backend() as backend:
        arguments = serve_arguments(backend, deciders="minilm")
        with Launched(folder / "home", *arguments) as server:
            clients = {"tandem": server.client(), "backend alone": Client(backend, ours=False)}
            timed(clients["tandem"], {"messages": opening, "tools": AGENT_TOOLS})
            subjects = {name: partial(first_token_ms, client) for name, client in clients.items()}
            samples = alternating(subjects, 50 * options.rounds)
            yield from medians("first token of a tool turn", samples, "ms")
            without_pause = partial(first_token_ms, pause_s=0)
            turns = [clients["tandem"]] * _TURNS
            with ThreadPoolExecutor(8) as pool:
                took_s = seconds(lambda: list(pool.map(without_pause, turns)))
            rate = _TURNS / took_s
            yield Figure("tool turns through one API actor", "tandem", rate, "a second")
