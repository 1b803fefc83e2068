"""Keeps released names working after a rename or a move, so that the code itself needs only today's names.

The tables in `former_names/` list them, by module:

    [names."MODULE"]      former = "name", or "module:name" if it has moved; MODULE itself may be gone
    [members."MODULE"]    "Class.former" = "name", for attributes and methods, or "module:function" of the instance
    [arguments."MODULE"]  "Class.method.former" = "name", for keyword arguments

They are attached to a module as it is imported.
"""

import functools
import pkgutil
import sys
import tomllib
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_FILES = (Path(__file__).parent / "former_names").glob("*.toml")
_TABLES = [tomllib.loads(file.read_text(encoding="utf-8")) for file in _FILES]


def _section(name: str) -> dict[str, dict[str, str]]:
    return {module: entries for table in _TABLES for module, entries in table.get(name, {}).items()}


NAMES, MEMBERS, ARGUMENTS = _section("names"), _section("members"), _section("arguments")


def _accepting(function: Callable[..., Any], former: str, name: str) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        if former in keywords:
            keywords[name] = keywords.pop(former)
        return function(*arguments, **keywords)

    return call


def _forwarding_to(member: str) -> property:
    if ":" in member:
        return property(lambda self: pkgutil.resolve_name(member)(self))
    return property(lambda self: getattr(self, member))


def _attach_former_names(module: ModuleType) -> None:
    names = NAMES.get(module.__name__, {})

    def resolve(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        if ":" in names[name]:
            return pkgutil.resolve_name(names[name])
        return getattr(module, names[name])

    vars(module)["__getattr__"] = resolve
    for path, member in MEMBERS.get(module.__name__, {}).items():
        owner, former = path.split(".")
        setattr(getattr(module, owner), former, _forwarding_to(member))
    for path, argument in ARGUMENTS.get(module.__name__, {}).items():
        *owners, function, former = path.split(".")
        holder = functools.reduce(getattr, owners, module)
        setattr(holder, function, _accepting(getattr(holder, function), former, argument))


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            super().exec_module(module)
        _attach_former_names(module)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in NAMES and name not in MEMBERS and name not in ARGUMENTS:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Loader(name, spec.origin or "")
        return spec


sys.meta_path.insert(0, _Finder())
