"""What it costs to change models: one is unloaded, and a chat waits for the other's first token."""

import json
import random
import time
from collections.abc import Iterator

from tandem.actors.hub import model_folder
from tandem.actors.settings import Settings
from tandem.ops.bench.traffic import story, timed
from tandem.ops.driver.default_model import expected_default
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import Figure, Options, medians, scratch
from tandem.ops.measure.subjects import RAW


def measure(options: Options) -> Iterator[Figure]:
    """Both are the same files, which are packed already and in the system's cache."""
    name = options.model or expected_default(Settings()).name
    tables = {"other": {"model": str(model_folder(name)), "context": 4096}}
    flags = ("--model", name, "--deciders", "none")
    chance = random.Random(0)
    swaps_s = []
    loaded, wanted = "tandem", "other"
    with (
        scratch() as folder,
        Launched(folder / "home", *flags, environment={"TANDEM_MODELS": json.dumps(tables)}) as server,
    ):
        client = server.client()
        for _ in range(options.rounds):
            started_at = time.perf_counter()
            client.call("POST", "/v1/conductor/models/unload", {"name": loaded})
            timed(client, story(chance, 1) | {"model": wanted}, RAW)
            swaps_s.append(time.perf_counter() - started_at)
            loaded, wanted = wanted, loaded
    yield from medians("a swap, until the first token", {"tandem": swaps_s}, "s")
