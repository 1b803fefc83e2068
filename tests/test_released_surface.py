"""Whatever a program could use of a release still works. Renames and moves go into `packages/former_names/`."""

import importlib
import inspect
import json
from pathlib import Path

import pytest

from tandem.packages.compat import ARGUMENTS, MEMBERS
from tests.support import surface

RELEASED = json.loads(Path(__file__).with_name("released-surface.json").read_text())


def test_commands_and_their_flags():
    today = surface.commands()
    for command, flags in RELEASED["commands"].items():
        assert set(flags.split()) <= set(today[command].split()), command


def test_variables_and_routes():
    assert set(RELEASED["variables"]) <= set(surface.variables())
    assert set(RELEASED["routes"]) <= set(surface.routes())


def find(module, path):
    name, _, member = path.partition(".")
    found = getattr(importlib.import_module(module), name)
    if not member or member in getattr(found, "__dataclass_fields__", ()):
        return found
    return getattr(found, MEMBERS.get(found.__module__, {}).get(f"{found.__name__}.{member}", member))


def check_calls(function, released):
    """The released parameters bind by position and by name, with and without those that had defaults."""
    own_path = function.__qualname__ + (".__init__" if inspect.isclass(function) else "")
    renamed = ARGUMENTS.get(function.__module__, {})
    positional, _, keyword_only = (part.split() for part in released.partition("*"))

    def today(words):
        return [renamed.get(f"{own_path}.{name}", name) for name in (word.rstrip("=") for word in words)]

    signature = inspect.signature(function)
    bound = signature.bind(*today(positional), **{name: name for name in today(keyword_only)})
    assert all(name == value for name, value in bound.arguments.items() if isinstance(value, str))
    signature.bind(**dict.fromkeys(today(word for word in positional + keyword_only if not word.endswith("="))))


@pytest.mark.parametrize("module", RELEASED["python"])
def test_names_and_signatures(module):
    broken = []
    for path, parameters in RELEASED["python"][module].items():
        try:
            found = find(module, path)
            if parameters:
                check_calls(found, parameters)
        except (AttributeError, TypeError, AssertionError) as error:
            broken.append(f"{path}({parameters}): {error}")
    assert broken == []


def test_former_names_reach_todays_code():
    from tandem.actors.messages.api import DesiredState, Wish
    from tandem.actors.messages.store import FindSession
    from tandem.api.memory.extractor import MemoryExtractor
    from tandem.api.memory.keeper import BlockKeeper

    assert (Wish, BlockKeeper) == (DesiredState, MemoryExtractor)
    message = FindSession(("a",), variant="tools")
    assert message.variant == message.fingerprint == "tools"
    with pytest.raises(ImportError):
        from tandem.api.memory.keeper import Unheard  # noqa: F401


async def test_the_services_still_have_their_turns_and_workers(tmp_path):
    from tandem.actors.settings import Settings
    from tandem.api.services import Services

    server = Services(Settings(home=tmp_path, admin_token="token", model="model"), {})
    assert server.turns.conductor is server.conductor
    assert server.workers.most_steps == server.settings.worker_steps
