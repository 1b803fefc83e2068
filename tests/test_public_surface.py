"""What the manual shows keeps working. Every other name is free to move."""

import inspect
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer.main
import yaml

from tandem import packages
from tandem.actors.settings import Settings
from tandem.api.app import build_app
from tandem.ops.cli import app

SHOWN = yaml.safe_load(Path(__file__).with_name("public-surface.yaml").read_text())
PYTHON_NAMES = {
    "Context": "worker settings stores ask",
    "HireError": "",
    "Kind": "settings catalog stores capabilities instructions",
    "Preset": "instructions tools",
    "WorkerSettings": "seat_packages",
    "block": "name stores",
    "hire_workforce": "workers kinds seat_blocks package_blocks",
    "load_blocks": "registry listed sources",  # `tandem gen` writes calls of these two
    "load_kinds": "registry listed sources",
    "read_declared_roster": "root",
    "read_workforce": "root",
}


@pytest.mark.parametrize(("words", "flags"), SHOWN["commands"].items())
def test_commands_and_their_flags(words, flags):
    command = typer.main.get_command(app)
    for word in words.split():
        command = command.commands[word]
    assert set(flags.split()) <= {flag for parameter in command.params for flag in parameter.opts}


def test_settings_and_routes():
    assert set(SHOWN["settings"]) <= set(Settings.model_fields)
    paths = build_app(SimpleNamespace(settings=Settings())).openapi()["paths"]
    assert set(SHOWN["routes"]) <= {f"{method.upper()} {path}" for path in paths for method in paths[path]}


@pytest.mark.parametrize(("name", "parameters"), PYTHON_NAMES.items())
def test_python_names_and_their_parameters(name, parameters):
    assert name in packages.__all__
    assert set(parameters.split()) <= set(inspect.signature(getattr(packages, name)).parameters)
