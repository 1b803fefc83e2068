"""Which model a request's name means."""

import difflib
import re
from collections.abc import Collection, Mapping

from tandem.actors.errors import NotFoundError
from tandem.actors.settings import backend_model
from tandem.api.chat.turn import WORKER

SERVED_MODEL = "tandem"

# Clients send these by themselves, for a title or a subagent, whatever their user has chosen.
_HOSTED_NAME = re.compile(r"(?:(?:openai|anthropic|google)/)?(?:claude-|(?:chat)?gpt-\d|o\d(?:-|$)|codex-|gemini-)")


def _own_names(served: str) -> set[str]:
    """With and without its publisher or its folder."""
    name = remote[1] if (remote := backend_model(served)) else served
    return {name, name.rstrip("/").rpartition("/")[2], name.removesuffix(":latest")}


def find_model(name: str, served: str, workers: Collection[str], backend_models: Mapping[str, str]) -> tuple[str, str]:
    """Its name for the client, and for the stages."""
    worker_names = [WORKER + worker for worker in workers]
    if name in worker_names or name.startswith("backend:"):
        return name, name
    if name != SERVED_MODEL and (remote := backend_models.get(name) or backend_models.get(f"{name}:latest")):
        return name, remote
    if name == SERVED_MODEL or name in _own_names(served) or _HOSTED_NAME.match(name):
        return SERVED_MODEL, SERVED_MODEL
    alike = difflib.get_close_matches(name[:140], [SERVED_MODEL, *worker_names, *backend_models], n=1)
    advice = f"Did you mean {alike[0]!r}?" if alike else f"The served one is called {SERVED_MODEL!r}."
    message = f"There is no model {name[:140]!r}. {advice} /v1/models lists them all."
    raise NotFoundError(message, param="model", code="model_not_found")
