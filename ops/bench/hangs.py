"""How soon a stopped actor is noticed, and replaced."""

import contextlib
import os
import signal
import time
from collections.abc import Iterator

import httpx

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import SMALL_MODEL, Figure, Options, scratch

_GIVE_UP_S = 180


def _actors(server: Launched) -> dict[str, Json]:
    """Empty while the API actor is away."""
    with contextlib.suppress(TandemError, httpx.HTTPError):
        return {actor["name"]: actor for actor in server.client().call("GET", "/v1/conductor/actors")["actors"]}
    return {}


def _seconds_to_recover(server: Launched, actor: Json) -> float:
    os.kill(actor["pid"], signal.SIGSTOP)
    stopped_at = time.monotonic()
    while time.monotonic() - stopped_at < _GIVE_UP_S:
        now = _actors(server).get(actor["name"])
        if now and now["restarts"] > actor["restarts"] and now["state"] == "ready":
            server.wait_until_ready()
            return time.monotonic() - stopped_at
        time.sleep(0.25)
    raise TandemError(f"The {actor['name']} actor was not replaced within {_GIVE_UP_S} s.")


def measure(options: Options) -> Iterator[Figure]:
    arguments = ("--model", options.model or SMALL_MODEL, "--deciders", "minilm")
    with scratch() as folder, Launched(folder / "home", *arguments) as server:
        for name, actor in _actors(server).items():
            yield Figure("from SIGSTOP to ready", name, _seconds_to_recover(server, actor), "s")
