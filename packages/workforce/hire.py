"""Hiring: from declared workers to seats, or to one message with every refusal."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from tandem.packages.workforce.blocks import Block
from tandem.packages.workforce.conduct import Conduct, declared_conduct
from tandem.packages.workforce.equipment import Equipment, equip, names_in
from tandem.packages.workforce.kinds import Kind
from tandem.packages.workforce.profile import DELEGATE, WorkerProfile
from tandem.packages.workforce.reader import SkillRecord, WorkerRecord
from tandem.packages.workforce.registry import Blocks, CodeError

BUILT_IN = "agent"

_HIRES_KEYS = {"flow", "model", "tools", "packages", "capabilities", "skills", "delegates"}
_UNLESS_THE_KINDS = {"mcp", *Conduct.model_fields}  # a kind may have settings of these names
_FILLED_IN = {"seat_packages", "seatPackages", "instructions", "team_instructions"}


class HireError(Exception):
    def __init__(self, refusals: Mapping[str, Sequence[str]], declared: int) -> None:
        lines = [f"hire_workforce refused {len(refusals)} of {declared} workers; nothing was hired:"]
        for worker, faults in refusals.items():
            lines += [f'  - worker "{worker}" — {fault}' for fault in faults]
        super().__init__("\n".join(lines))
        self.refusals = refusals


@dataclass(frozen=True, slots=True)
class Seat:
    id: str
    kind: Kind
    settings: dict[str, Any]  # as the kind's schema read them; `seat_packages` only if it holds any
    instructions: str
    equipment: Equipment
    model: str | None
    delegates: tuple[str, ...]
    skills: tuple[SkillRecord, ...]  # those that load when they are relevant
    conduct: Conduct

    @property
    def packages(self) -> list[str]:
        return [package.name for package in self.equipment.packages]

    @property
    def tools(self) -> Mapping[str, Block]:
        return self.equipment.tools

    def profile(self) -> WorkerProfile:
        return WorkerProfile(
            id=self.id,
            instructions=self.instructions,
            tools=tuple(tool.spec for tool in self.tools.values()),
            tools_vary=bool(self.equipment.tools_per_turn or self.equipment.mcp_servers),
            model=self.model,
            delegates=self.delegates,
            skills=self.skills,
            rules=self.conduct.named_rules(self.id),
            effects=self.conduct.effects,
        )


def hire_workforce(
    workers: Sequence[WorkerRecord],
    *,
    kinds: Mapping[str, Kind] | None = None,
    seat_blocks: Blocks | None = None,
    package_blocks: Blocks | None = None,
    library: Mapping[str, str] | None = None,
) -> list[Seat]:
    """`library` has the bodies of skills from outside the tree."""
    ids = {worker.id for worker in workers}
    seats = []
    refusals = {}
    for worker in workers:
        faults: list[str] = []
        if kind := _kind(worker, kinds or {}, faults):
            equipment = equip(worker, kind, seat_blocks or {}, package_blocks or {}, faults)
            if seat := _seat(worker, kind, equipment, library or {}, ids, faults):
                seats.append(seat)
        if faults:
            refusals[worker.id] = faults
    if refusals:
        raise HireError(refusals, len(workers))
    return seats


def _kind(worker: WorkerRecord, kinds: Mapping[str, Kind], faults: list[str]) -> Kind | None:
    name = worker.declared.get("flow", BUILT_IN)
    try:
        if isinstance(name, str) and name in kinds:
            return kinds[name]
    except CodeError as error:
        faults.append(f"is of a kind that cannot be used: {error}.")
        return None
    if name == BUILT_IN:
        return Kind()
    known = ", ".join(dict.fromkeys([BUILT_IN, *kinds]))
    faults.append(f'has `flow: {name}`, and the kinds are: {known}. Add "kinds/{name}.py".')
    return None


def _seat(
    worker: WorkerRecord,
    kind: Kind,
    equipment: Equipment,
    library: Mapping[str, str],
    ids: Collection[str],
    faults: list[str],
) -> Seat | None:
    model = worker.declared.get("model")
    if not isinstance(model, str | None):
        faults.append("has a `model:` that is not a name. Write `tandem`, or `backend:ID/NAME`.")
    active = _active_skills(worker, library, faults)
    delegates = _delegates(worker, ids, faults)
    if delegates and DELEGATE in equipment.tools:
        faults.append(f'has delegates, and a tool named "{DELEGATE}". Rename the tool.')
    conduct = declared_conduct(worker.declared, kind.settings.model_fields, faults)
    settings = _settings(worker, kind, equipment, faults)
    if faults or settings is None:
        return None

    instructions = [kind.instructions(settings)]
    instructions += [preset.instructions for preset in equipment.presets]
    instructions += active.values()
    return Seat(
        id=worker.id,
        kind=kind,
        settings={key: value for key, value in settings if key != "seat_packages" or value},
        instructions="\n\n".join(filter(None, instructions)),
        equipment=equipment,
        model=model,
        delegates=delegates,
        skills=tuple(skill for name, skill in worker.skills.items() if name not in active and not skill.manual),
        conduct=conduct,
    )


def _delegates(worker: WorkerRecord, ids: Collection[str], faults: list[str]) -> tuple[str, ...]:
    team = worker.id.partition(".")[0]
    delegates = []
    for name in names_in(worker.declared.get("delegates", []), "delegates", faults):
        if "." not in name:
            name = f"{team}.{name}"
        if name not in ids or name == worker.id:
            faults.append(f'delegates to "{name}", which is no other worker. Use a `team.worker` id.')
        delegates.append(name)
    return tuple(delegates)


def _active_skills(
    worker: WorkerRecord,
    library: Mapping[str, str],
    faults: list[str],
) -> dict[str, str]:
    declared = worker.declared.get("skills", {})
    if not isinstance(declared, dict) or set(declared) - {"active"}:
        faults.append("has a `skills:` of another shape. Write it as `skills: {active: [name]}`.")
        return {}
    active = {}
    for name in names_in(declared.get("active", []), "skills.active", faults):
        if name in worker.skills:
            active[name] = worker.skills[name].body
        elif name in library:
            active[name] = library[name]
        else:
            owners = (worker.path, worker.team_path, "org")
            looked = ", ".join(f'"{owner}/skills/{name}"' for owner in owners)
            faults.append(
                f'names skill "{name}", and none in its reach has that name. Looked in {looked} and the library.'
            )
    return active


def _settings(
    worker: WorkerRecord,
    kind: Kind,
    equipment: Equipment,
    faults: list[str],
) -> BaseModel | None:
    given = {}
    for key, value in worker.declared.items():
        if key in _FILLED_IN:
            faults.append(f"writes `{key}:`, which only the hire may set. Remove it.")
        elif key not in _HIRES_KEYS and (key not in _UNLESS_THE_KINDS or key in kind.settings.model_fields):
            given[key] = value
    filled = {
        "instructions": worker.instructions,
        "team_instructions": worker.team_instructions,
        "seat_packages": equipment.packages,
    }
    filled = {key: value for key, value in filled.items() if value}
    lacking = ", ".join(key for key in filled if key not in kind.settings.model_fields)
    if lacking:
        faults.append(f"is of a kind whose settings do not take {lacking}. Derive them from WorkerSettings.")
        return None
    try:
        return kind.settings.model_validate(given | filled)
    except ValidationError as error:
        for problem in error.errors():
            key = ".".join(map(str, problem["loc"]))
            cause = problem["msg"]
            if problem["type"] == "extra_forbidden":
                cause = "its kind has no such setting"
            faults.append(f"has a fault at `{key}:` in WORKER.md: {cause}.")
        return None
