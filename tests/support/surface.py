"""What a program can be written against. `python -m tests.support.surface` prints it, to pin at a release."""

import ast
import importlib
import inspect
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import typer.main

FOLDERS = ("actors", "api", "kit", "library", "ops", "packages")


def module_names():
    for folder in FOLDERS:
        root = Path(importlib.import_module(f"tandem.{folder}").__file__).parent
        for file in sorted(root.rglob("*.py")):
            parts = file.relative_to(root).with_suffix("").parts
            if parts[-1] != "__main__":
                yield ".".join(["tandem", folder, *parts]).removesuffix(".__init__")


def defined_names(module):
    names = list(getattr(module, "__all__", []))
    for node in ast.parse(Path(module.__file__).read_text()).body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names += [part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
    # Loggers and type variables are nobody's to import.
    return [
        n for n in names if not n.startswith("_") and type(getattr(module, n)).__name__ not in ("Logger", "TypeVar")
    ]


def parameters(function):
    """`a b= * c`: `b` has a default, and `c` is keyword-only."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # a built-in's
        return ""
    words = []
    for parameter in found:
        if parameter.kind == parameter.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            words.append(parameter.name + "=" * (parameter.default is not parameter.empty))
    return " ".join(words)


def described(name, value):
    """Dotted names, each with its parameters, or None if it is not called."""
    if not (inspect.isfunction(value) or inspect.isclass(value)):
        return {name: None}
    entries = {name: parameters(value)}
    for member, held in vars(value).items() if inspect.isclass(value) else ():
        if not member.startswith(("_", "model_")):
            is_method = inspect.isfunction(held) or isinstance(held, classmethod | staticmethod)
            entries[f"{name}.{member}"] = parameters(getattr(value, member)) if is_method else None
    return entries


def python_surface():
    surface = {}
    for name in module_names():
        module = importlib.import_module(name)
        for defined in defined_names(module):
            surface.setdefault(name, {}).update(described(defined, getattr(module, defined)))
    return surface


def commands():
    from tandem.ops.cli import app

    found = typer.main.get_command(app).commands
    return {name: " ".join(flag for p in command.params for flag in p.opts) for name, command in found.items()}


def variables():
    from tandem.actors.settings import Settings

    return [f"TANDEM_{name.upper()}" for name in Settings.model_fields]


def routes():
    from tandem.actors.settings import Settings
    from tandem.api.app import build_app

    paths = build_app(SimpleNamespace(settings=Settings())).openapi()["paths"]
    return [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]


if __name__ == "__main__":
    whole = {"commands": commands(), "variables": variables(), "routes": routes(), "python": python_surface()}
    json.dump(whole, sys.stdout, indent=1)
    print()
