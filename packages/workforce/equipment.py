"""What one worker holds: its packages, and the tools that it may call. Faults are collected, not raised."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tandem.packages.workforce.blocks import Block
from tandem.packages.workforce.kinds import Kind, Preset, SeatPackage
from tandem.packages.workforce.reader import PackageRecord, WorkerRecord
from tandem.packages.workforce.registry import Blocks, CodeError


@dataclass(slots=True)
class Equipment:
    packages: list[SeatPackage] = field(default_factory=list)
    presets: list[Preset] = field(default_factory=list)
    tools: dict[str, Block] = field(default_factory=dict)
    tools_per_turn: list[Callable[[], Sequence[Block]]] = field(default_factory=list)


def names_in(value: Any, key: str, faults: list[str]) -> list[str]:
    if isinstance(value, list) and all(isinstance(name, str) and name for name in value):
        return list(dict.fromkeys(value))
    faults.append(f"has a `{key}:` that is not a list of names. Write it as `{key}: [one, another]`.")
    return []


def equip(
    worker: WorkerRecord, kind: Kind, seat_blocks: Blocks, package_blocks: Blocks, faults: list[str]
) -> Equipment:
    equipment = Equipment(presets=_presets(worker, kind, faults))
    line = names_in(worker.declared["tools"], "tools", faults) if "tools" in worker.declared else None
    # Where each name that is not a package's comes from; of two folders, the nearer wins.
    owners = {name: owner for owner in (worker.team_path, worker.path) for name in seat_blocks.get(owner, {})}
    taken = {name: f'the block in "{owner}/blocks"' for name, owner in owners.items()}
    fixed = {tool.name: tool for preset in equipment.presets if not callable(preset.tools) for tool in preset.tools}
    catalog = {tool.name: tool for tool in kind.catalog}
    offered = fixed if line is None else {name: tool for name, tool in (fixed | catalog).items() if name in line}
    sources = {
        name: "a tool in its kind's catalog" if line and name in catalog else "a tool of a preset" for name in offered
    }
    faults += [_clash(name, taken[name], sources[name]) for name in offered if name in taken]
    taken |= {name: source for name, source in sources.items() if line is None or name in catalog}

    from_packages: dict[str, Block] = {}
    for package in _held(worker, faults):
        registered = package_blocks.get(package.path, {})
        blocks = [found for name in registered if (found := _loaded(registered, name, package.path, faults))]
        for name in registered:
            if name in taken:
                faults.append(_clash(name, f'the block in package "{package.path}"', taken[name]))
            taken[name] = f'the block in package "{package.path}"'
        faults += [
            f'holds package "{package.path}", whose block "{found.name}" declares a store. Have the kind install it.'
            for found in blocks
            if found.stores
        ]
        from_packages |= {found.name: found for found in blocks}
        instructions = {"instructions": package.instructions} if package.instructions else {}
        equipment.packages.append(SeatPackage(name=package.name, path=package.path, tools=blocks, **instructions))

    if line is None:
        line = [*seat_blocks.get(worker.path, {}), *from_packages, *offered]
        equipment.tools_per_turn = [preset.tools for preset in equipment.presets if callable(preset.tools)]
    for name in line:
        if name in owners:
            tool = _loaded(seat_blocks[owners[name]], name, owners[name], faults)
        elif not (tool := from_packages.get(name) or offered.get(name)) and name not in taken:
            faults.append(
                f'names tool "{name}" in `tools:`, and holds none of that name. Looked in "{worker.path}/blocks", '
                f'"{worker.team_path}/blocks", the packages that it holds, and its kind\'s catalog and presets.'
            )
        if tool:
            equipment.tools[name] = tool
    return equipment


def _clash(name: str, one: str, other: str) -> str:
    return f'would have two tools named "{name}": {one}, and {other}. Rename one of them.'


def _loaded(registered: Mapping[str, Block], name: str, owner: str, faults: list[str]) -> Block | None:
    try:
        found = registered[name]
    except CodeError as error:
        faults.append(f"holds a block that cannot be used: {error}.")
        return None
    if found.name != name:
        faults.append(
            f'holds "{owner}/blocks/{name}.py", whose block is named "{found.name}". Make the two names the same.'
        )
        return None
    return found


def _held(worker: WorkerRecord, faults: list[str]) -> list[PackageRecord]:
    """Its own by name, then the libraries' in the order that it names them."""
    in_reach, own_folder = {package.path: package for package in worker.packages}, f"{worker.path}/packages/"
    held = [package for package in worker.packages if package.path.startswith(own_folder)]
    faults += [
        f'has its own package "{path}", which has blocks and failed to load. See package_errors.'
        for path, has_blocks in worker.broken_packages.items()
        if has_blocks and path.startswith(own_folder)
    ]
    for name in names_in(worker.declared.get("packages", []), "packages", faults):
        own, *libraries = (f"{owner}/packages/{name}" for owner in (worker.path, worker.team_path, "org"))
        library = next((path for path in libraries if path in in_reach or path in worker.broken_packages), None)
        named = f'names package "{name}" in `packages:`'
        if own in in_reach and library:
            faults.append(f'{named}, which both "{own}" and "{library}" offer. Rename one of them.')
        elif library in in_reach:
            held.append(in_reach[library])
        elif library:
            faults.append(f'{named}, and "{library}" failed to load. See package_errors.')
        elif own not in in_reach:
            looked = " and ".join(f'"{path}"' for path in libraries)
            faults.append(
                f"{named}, and no library in its reach offers it. Looked in {looked}. Add it there, or drop the name."
            )
    return held


def _presets(worker: WorkerRecord, kind: Kind, faults: list[str]) -> list[Preset]:
    picked = worker.declared.get("capabilities", {})
    if not isinstance(picked, dict):
        faults.append("has a `capabilities:` that is not a mapping. Write it as `capabilities: {name: [preset]}`.")
        return []
    presets = []
    for capability, names in picked.items():
        if capability not in kind.capabilities:
            faults.append(
                f'picks capability "{capability}", and its kind has: {", ".join(kind.capabilities) or "none"}.'
            )
            continue
        offered = kind.capabilities[capability]
        for name in names_in(names, f"capabilities.{capability}", faults):
            if name in offered:
                presets.append(offered[name])
            else:
                faults.append(f'picks preset "{name}" of "{capability}", which has: {", ".join(offered)}.')
    return presets
