"""The registry of the code that may run.

`tandem gen` writes it from names alone; a file runs when it is hired.
"""

import ast
import json
import sys
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tandem.packages import frontmatter
from tandem.packages.workforce.blocks import Block
from tandem.packages.workforce.kinds import Kind
from tandem.packages.workforce.tree import NAMING_RULE, NO_LINKS, Problem, Tree, is_name

REGISTRY = "workforce_gen.py"

Value = TypeVar("Value")
Blocks = Mapping[str, Mapping[str, Block]]  # by the owner's folder, then by the file's name


class CodeError(Exception):
    """A registered file cannot be used."""


class OnFirstUse(Mapping[str, Value]):
    def __init__(self, makers: Mapping[str, Callable[[], Value]]) -> None:
        self._makers = makers
        self._made: dict[str, Value] = {}

    def __getitem__(self, name: str) -> Value:
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def _defined_in(root: Path, sources: dict[str, str], relative: str, wanted: type[Value]) -> Value:
    path = root / relative
    module = types.ModuleType("tandem_workforce_" + relative.replace("/", "_").replace(".", "_"))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pydantic look a class's module up there
    try:
        if relative not in sources:
            if path.resolve() != path:
                raise CodeError(NO_LINKS)
            sources[relative] = frontmatter.read_text(path)
        exec(compile(sources[relative], str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise CodeError(f'"{relative}" cannot be loaded: {cause}') from error
    found = {id(value): value for value in vars(module).values() if isinstance(value, wanted)}
    if len(found) != 1:
        what = wanted.__name__.lower()
        raise CodeError(f'"{relative}" must define one {what}, and defines {len(found)}')
    return next(iter(found.values()))


def _load_folder(
    root: Path,
    folder: str,
    names: Sequence[str],
    wanted: type[Value],
    sources: dict[str, str],
) -> OnFirstUse[Value]:
    makers = {}
    for name in names:
        makers[name] = partial(_defined_in, root, sources, f"{folder}/{name}.py", wanted)
    return OnFirstUse(makers)


def load_blocks(
    registry: str | Path, listed: Mapping[str, Sequence[str]], sources: dict[str, str] | None = None
) -> Blocks:
    root = Path(registry).parent.resolve()
    if sources is None:
        sources = {}
    blocks = {}
    for owner, names in listed.items():
        blocks[owner] = _load_folder(root, f"{owner}/blocks", names, Block, sources)
    return blocks


def load_kinds(
    registry: str | Path, listed: Sequence[str], sources: dict[str, str] | None = None
) -> Mapping[str, Kind]:
    root = Path(registry).parent.resolve()
    if sources is None:
        sources = {}
    return _load_folder(root, "kinds", listed, Kind, sources)


@dataclass(frozen=True, slots=True)
class Registry:
    root: Path
    kinds: list[str]
    seat_blocks: dict[str, list[str]]
    package_blocks: dict[str, list[str]]
    # As they were hired, so a later edit waits for a restart.
    sources: dict[str, str] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return self.root / REGISTRY

    def source(self) -> str:
        return (
            '"""The code in this workforce that may run. Written by `tandem gen`: do not edit."""\n\n'
            "from tandem.packages import load_blocks, load_kinds\n\n"
            f"kinds = load_kinds(__file__, {json.dumps(self.kinds)})\n"
            f"seat_blocks = load_blocks(__file__, {json.dumps(self.seat_blocks, indent=4)})\n"
            f"package_blocks = load_blocks(__file__, {json.dumps(self.package_blocks, indent=4)})\n"
        )

    def is_written(self) -> bool:
        """Compared as code, so that a formatter or other line endings do not make it stale."""
        if self.path.is_symlink() or not self.path.exists():
            return not (self.kinds or self.seat_blocks or self.package_blocks)
        try:
            written = ast.parse(frontmatter.read_text(self.path))
            return ast.dump(written) == ast.dump(ast.parse(self.source()))
        except (SyntaxError, ValueError):
            return False

    def loaded(self) -> dict[str, Any]:
        """What the written file exports, as keywords for `hire_workforce`."""
        return {
            "kinds": load_kinds(self.path, self.kinds, self.sources),
            "seat_blocks": load_blocks(self.path, self.seat_blocks, self.sources),
            "package_blocks": load_blocks(self.path, self.package_blocks, self.sources),
        }


def find_code(root: Path) -> tuple[Registry, list[Problem]]:
    tree = Tree(root)
    teams = tree.folders("team", "teams")
    seats = list(teams)
    for team in teams:
        seats += tree.folders("worker", f"{team}/workers")
    packages = []
    for owner in filter(None, [tree.org(), *seats]):
        packages += tree.folders("package", f"{owner}/packages")
    seat_blocks = _blocks_by_owner(tree, seats)
    package_blocks = _blocks_by_owner(tree, packages)
    kinds = _modules(tree, "kinds")
    return Registry(tree.root, kinds, seat_blocks, package_blocks), tree.problems


def _blocks_by_owner(tree: Tree, owners: Sequence[str]) -> dict[str, list[str]]:
    blocks = {}
    for owner in owners:
        if names := _modules(tree, f"{owner}/blocks"):
            blocks[owner] = names
    return blocks


def _modules(tree: Tree, folder: str) -> list[str]:
    names = []
    for entry in tree.entries("block", folder):
        path = f"{folder}/{entry.name}"
        name = entry.name.removesuffix(".py")
        if entry.is_symlink():
            tree.report("block", path, NO_LINKS)
        elif entry.is_dir():
            tree.report("block", path, "this folder holds Python files, and no folders")
        elif not entry.name.endswith(".py") or name == "__init__":
            continue
        elif is_name(name):
            names.append(name)
        else:
            tree.report("block", path, f"rename the file: {NAMING_RULE}")
    return names
