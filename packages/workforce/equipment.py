"""What one worker holds: its packages and its tools. Faults are collected, not raised."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tandem.packages.workforce.blocks import Block
from tandem.packages.workforce.kinds import Kind, Preset, SeatPackage
from tandem.packages.workforce.mcp_servers import McpServer, declared_servers
from tandem.packages.workforce.reader import PackageRecord, WorkerRecord
from tandem.packages.workforce.registry import Blocks, CodeError


@dataclass(slots=True)
class Equipment:
    packages: list[SeatPackage] = field(default_factory=list)
    presets: list[Preset] = field(default_factory=list)
    tools: dict[str, Block] = field(default_factory=dict)
    tools_per_turn: list[Callable[[], Sequence[Block]]] = field(default_factory=list)
    mcp_servers: dict[str, McpServer] = field(default_factory=dict)


def names_in(value: Any, key: str, faults: list[str]) -> list[str]:
    if isinstance(value, list) and all(isinstance(name, str) and name for name in value):
        return list(dict.fromkeys(value))
    faults.append(f"has a `{key}:` that is not a list of names. Write it as `{key}: [one, another]`.")
    return []


def equip(
    worker: WorkerRecord,
    kind: Kind,
    seat_blocks: Blocks,
    package_blocks: Blocks,
    faults: list[str],
) -> Equipment:
    presets = _presets(worker, kind, faults)
    equipment = Equipment(presets=presets)
    names = None  # without a `tools:` line, it gets all that it holds
    if "tools" in worker.declared:
        names = names_in(worker.declared["tools"], "tools", faults)

    owners = _block_owners(worker, seat_blocks)
    # Where each tool's name comes from, in words for a fault.
    origins = {name: f'the block in "{owner}/blocks"' for name, owner in owners.items()}
    kind_tools = _kind_tools(kind, presets, names, origins, faults)
    package_tools: dict[str, Block] = {}
    for record in _held(worker, faults):
        package = _seat_package(record, package_blocks.get(record.path, {}), origins, faults)
        equipment.packages.append(package)
        package_tools |= {tool.name: tool for tool in package.tools}

    if "mcp" not in kind.settings.model_fields:  # a kind may have a setting of that name
        for name, server in declared_servers(worker.declared, faults).items():
            if name in origins:
                faults.append(_clash(name, "an MCP server", origins[name]))
            origins[name] = "an MCP server"
            if names is None or name in names:
                equipment.mcp_servers[name] = server

    if names is None:
        names = [*seat_blocks.get(worker.path, {}), *package_tools, *kind_tools]
        equipment.tools_per_turn = [preset.tools for preset in presets if callable(preset.tools)]
    for name in names:
        if name in owners:
            tool = _loaded(seat_blocks[owners[name]], name, owners[name], faults)
        else:
            tool = package_tools.get(name) or kind_tools.get(name)
        if tool:
            equipment.tools[name] = tool
        elif name not in origins:
            faults.append(
                f'names tool "{name}" in `tools:`, and holds none of that name. '
                f'Looked in "{worker.path}/blocks", "{worker.team_path}/blocks", '
                "the packages that it holds, and its kind's catalog and presets."
            )
    return equipment


def _block_owners(worker: WorkerRecord, seat_blocks: Blocks) -> dict[str, str]:
    """The folder of each block that is not a package's. Of two folders, the nearer wins."""
    owners = {}
    for owner in (worker.team_path, worker.path):
        for name in seat_blocks.get(owner, {}):
            owners[name] = owner
    return owners


def _kind_tools(
    kind: Kind,
    presets: Sequence[Preset],
    names: Sequence[str] | None,
    origins: dict[str, str],
    faults: list[str],
) -> dict[str, Block]:
    """What the presets and the catalog give to a worker whose `tools:` line has these names."""
    tools: dict[str, Block] = {}
    for preset in presets:
        if not callable(preset.tools):
            tools |= {tool.name: tool for tool in preset.tools}
    catalog = {}
    if names is not None:
        catalog = {tool.name: tool for tool in kind.catalog}
        tools = {name: tool for name, tool in (tools | catalog).items() if name in names}

    for name in tools:
        origin = "a tool in its kind's catalog" if name in catalog else "a tool of a preset"
        if name in origins:
            faults.append(_clash(name, origins[name], origin))
        if names is None or name in catalog:
            origins[name] = origin
    return tools


def _seat_package(
    record: PackageRecord,
    registered: Mapping[str, Block],
    origins: dict[str, str],
    faults: list[str],
) -> SeatPackage:
    tools = []
    for name in registered:
        if tool := _loaded(registered, name, record.path, faults):
            tools.append(tool)
    origin = f'the block in package "{record.path}"'
    for name in registered:
        if name in origins:
            faults.append(_clash(name, origin, origins[name]))
        origins[name] = origin
    for tool in tools:
        if tool.stores:
            faults.append(
                f'holds package "{record.path}", whose block "{tool.name}" declares a store. Have the kind install it.'
            )
    package = SeatPackage(name=record.name, path=record.path, tools=tools)
    if record.instructions:
        package.instructions = record.instructions
    return package


def _clash(name: str, one: str, other: str) -> str:
    return f'would have two tools named "{name}": {one}, and {other}. Rename one of them.'


def _loaded(blocks: Mapping[str, Block], name: str, owner: str, faults: list[str]) -> Block | None:
    try:
        found = blocks[name]
    except CodeError as error:
        faults.append(f"holds a block that cannot be used: {error}.")
        return None
    if found.name != name:
        path = f"{owner}/blocks/{name}.py"
        faults.append(f'holds "{path}", whose block is named "{found.name}". Make the two names the same.')
        return None
    return found


def _held(worker: WorkerRecord, faults: list[str]) -> list[PackageRecord]:
    """Its own by name, then the libraries' in the order that it names them."""
    own_folder = f"{worker.path}/packages/"
    held = [package for package in worker.packages if package.path.startswith(own_folder)]
    for path, has_blocks in worker.broken_packages.items():
        if has_blocks and path.startswith(own_folder):
            faults.append(f'has its own package "{path}", which has blocks and failed to load. See package_errors.')
    for name in names_in(worker.declared.get("packages", []), "packages", faults):
        if package := _library_package(worker, name, faults):
            held.append(package)
    return held


def _library_package(worker: WorkerRecord, name: str, faults: list[str]) -> PackageRecord | None:
    """The team's package of that name, or else the org's."""
    in_reach = {package.path: package for package in worker.packages}
    own_path = f"{worker.path}/packages/{name}"
    team_path = f"{worker.team_path}/packages/{name}"
    org_path = f"org/packages/{name}"
    named = f'names package "{name}" in `packages:`'
    for path in (team_path, org_path):
        if path not in in_reach and path not in worker.broken_packages:
            continue
        if own_path in in_reach:
            faults.append(f'{named}, which both "{own_path}" and "{path}" offer. Rename one of them.')
            return None
        if path not in in_reach:
            faults.append(f'{named}, and "{path}" failed to load. See package_errors.')
            return None
        return in_reach[path]
    if own_path not in in_reach:
        faults.append(
            f"{named}, and no library in its reach offers it. "
            f'Looked in "{team_path}" and "{org_path}". Add it there, or drop the name.'
        )
    return None


def _presets(worker: WorkerRecord, kind: Kind, faults: list[str]) -> list[Preset]:
    picked = worker.declared.get("capabilities", {})
    if not isinstance(picked, dict):
        faults.append("has a `capabilities:` that is not a mapping. Write it as `capabilities: {name: [preset]}`.")
        return []
    presets = []
    for capability, names in picked.items():
        if capability not in kind.capabilities:
            known = ", ".join(kind.capabilities) or "none"
            faults.append(f'picks capability "{capability}", and its kind has: {known}.')
            continue
        offered = kind.capabilities[capability]
        for name in names_in(names, f"capabilities.{capability}", faults):
            if name in offered:
                presets.append(offered[name])
            else:
                known = ", ".join(offered)
                faults.append(f'picks preset "{name}" of "{capability}", which has: {known}.')
    return presets
