"""Every fault of a document: in its shape, and in how it fits the others and this server."""

import copy
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from tandem.actors.chat.request import Json
from tandem.actors.settings import LAYA_SUBFOLDERS, MINILM, SELF, backend_model
from tandem.api.documents.plain import plain_reason
from tandem.api.documents.roles import TASKS, Role
from tandem.api.documents.router import MAX_PACKAGES
from tandem.api.documents.whole import SHAPES, Documents
from tandem.packages.package import Strict, literal_address

_MAX_SALVAGE_ROUNDS = 4


@dataclass(frozen=True, slots=True)
class Fault:
    path: str  # from the document's name down
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


@dataclass(frozen=True, slots=True)
class Surroundings:
    """None where the server is not there to ask."""

    skills: Collection[str] | None = None
    deciders: Collection[str] | None = None
    backends: Collection[str] | None = None
    tokenizer_sha256: str | None = None
    workers: Collection[str] | None = None
    guards: Collection[str] | None = None


def check(
    name: str,
    document: Json,
    live: Documents,
    surroundings: Surroundings,
) -> tuple[Strict | None, list[Fault]]:
    """A fault that is already live, such as a skill whose folder is not given, blocks no edit."""
    parsed, faults, dropped = _salvage(name, document)
    if parsed is None:
        return None, faults
    known = set(faults_of(live, surroundings))
    edited = replace(live, **{name: parsed})  # type: ignore[arg-type]
    for fault in faults_of(edited, surroundings):
        names_a_dropped_entry = any(f"`{entry}`" in fault.message for entry in dropped)
        if fault not in known and not names_a_dropped_entry:
            faults.append(fault)
    return parsed, faults


def _salvage(name: str, document: Json) -> tuple[Strict | None, list[Fault], list[Any]]:
    """Leaves out what is misshapen, so that the rest can still be checked.

    Also gives the entries that went whole.
    """
    document = copy.deepcopy(document)
    faults: list[Fault] = []
    dropped: list[Any] = []
    for attempt in range(_MAX_SALVAGE_ROUNDS):
        try:
            return SHAPES[name].model_validate(document), faults, dropped
        except ValidationError as error:
            for problem in reversed(error.errors()):  # from the end, so that places in lists hold
                path = [part for part in problem["loc"] if part != "[key]"]
                if attempt == 0:
                    faults.insert(0, Fault(".".join(map(str, [name, *path])), plain_reason(problem)))
                if problem["type"] == "missing":
                    path = path[:-1]  # what lacks the key goes
                if len(path) == 2:
                    dropped.append(path[1])
                _remove(document, path)
    return None, faults, dropped


def _remove(value: Any, path: list[Any]) -> None:
    try:
        for part in path[:-1]:
            value = value[part]
        del value[path[-1]]
    except (LookupError, TypeError):
        pass


def faults_of(documents: Documents, surroundings: Surroundings) -> list[Fault]:
    return [
        *_package_faults(documents, surroundings),
        *_router_faults(documents),
        *_profile_faults(documents, surroundings),
        *_rule_faults(documents, surroundings),
        *_role_faults(documents, surroundings),
    ]


def _dangling(path: str, names: Collection[str | None], known: Collection[str], what: str) -> Iterator[Fault]:
    for name in names:
        if name is not None and name not in known:
            yield Fault(path, f"there is no {what} `{name}`")


def _cycle(path: str, start: str, fallbacks: Mapping[str, str | None]) -> Iterator[Fault]:
    chain = [start]
    name = fallbacks[start]
    while name is not None and name not in chain:
        chain.append(name)
        name = fallbacks.get(name)
    if name == start == min(chain):  # reported once, at its first name
        yield Fault(path, f"the fallbacks form a cycle: {' -> '.join([*chain, start])}")


def _package_faults(documents: Documents, surroundings: Surroundings) -> Iterator[Fault]:
    packages = documents.packages.packages
    skills = surroundings.skills
    fallbacks = {name: package.fallback for name, package in packages.items()}
    for name, package in packages.items():
        path = f"packages.packages.{name}"
        text = package.text or ""
        yield from _dangling(f"{path}.fallback", [package.fallback], packages, "package")
        yield from _cycle(f"{path}.fallback", name, fallbacks)
        if skills is not None:
            yield from _dangling(f"{path}.source", [package.skill], skills, "skill on disk named")
        if address := literal_address(text):
            message = f"{address} is a literal address; write {{tandem_url}} before /v1/"
            yield Fault(f"{path}.text", message)
        if package.skill and text.strip():
            yield Fault(
                f"{path}.text", "this package's text comes from its skill's file, so this one would not be used"
            )
        if package.general and not package.skill and not text.strip():
            yield Fault(f"{path}.text", "a general package needs a text")


def _router_faults(documents: Documents) -> Iterator[Fault]:
    for name, turn_class in documents.router.classes.items():
        path = f"router.classes.{name}.packages"
        count = len(turn_class.all_packages)
        if count > MAX_PACKAGES:
            yield Fault(path, f"a class has at most {MAX_PACKAGES} packages, and this has {count}")
        yield from _dangling(path, turn_class.all_packages, documents.packages.packages, "package")
    deciders = [name for name, role in documents.roles.roles.items() if role.kind == "decider"]
    stage_roles = [stage.role for stage in documents.router.stages]
    yield from _dangling("router.stages", stage_roles, deciders, "decider role")


def _profile_faults(documents: Documents, surroundings: Surroundings) -> Iterator[Fault]:
    document = documents.profiles
    packages = documents.packages.packages
    classes = documents.router.classes
    rule_profiles = [rule.profile for rule in document.rules]
    rule_clients = [rule.client for rule in document.rules]
    yield from _dangling("profiles.default", [document.default], document.profiles, "profile")
    yield from _dangling("profiles.rules", rule_profiles, document.profiles, "profile")
    yield from _dangling("profiles.rules", rule_clients, document.clients, "client")
    for name, client in document.clients.items():
        path = f"profiles.clients.{name}"
        yield from _dangling(f"{path}.pitfalls", [client.pitfalls], packages, "package")
    for name, profile in document.profiles.items():
        path = f"profiles.profiles.{name}"
        yield from _dangling(f"{path}.cards", profile.cards, packages, "package")
        yield from _dangling(f"{path}.default_class", [profile.default_class], classes, "class")
        if surroundings.guards is not None:
            yield from _dangling(f"{path}.guards", profile.guards, surroundings.guards, "guard")


def _rule_faults(documents: Documents, surroundings: Surroundings) -> Iterator[Fault]:
    """A misspelt name would leave a rule idle, and its owner trusting it."""
    for name, rule in documents.profiles.call_rules.items():
        if rule.flaw:
            yield Fault(f"profiles.call_rules.{name}", f"it can never match: {rule.flaw}")
        path = f"profiles.call_rules.{name}.applies_to"
        workers = [one.removeprefix("worker/") for one in rule.applies_to if one.startswith("worker/")]
        profiles = [one for one in rule.applies_to if not one.startswith("worker/")]
        yield from _dangling(path, profiles, documents.profiles.profiles, "profile")
        if surroundings.workers is not None:
            yield from _dangling(path, workers, surroundings.workers, "worker")


def _role_faults(documents: Documents, surroundings: Surroundings) -> Iterator[Fault]:
    roles = documents.roles.roles
    fallbacks = {name: role.next_role for name, role in roles.items()}
    yield from _dangling("roles.roles", ["reasoner"], roles, "role")
    for name, role in roles.items():
        path = f"roles.roles.{name}"
        for key, message in _breaches(name, role, surroundings):
            yield Fault(f"{path}.{key}", message)
        alike = [other for other in roles if roles[other].kind == role.kind]
        yield from _dangling(f"{path}.fallback", [role.next_role], alike, f"{role.kind} role")
        yield from _cycle(f"{path}.fallback", name, fallbacks)


def _breaches(name: str, role: Role, surroundings: Surroundings) -> Iterator[tuple[str, str]]:
    if role.kind != TASKS.get(name, role.kind):
        yield "kind", f"this task asks for a {TASKS[name]}"
    if role.kind == "reasoner" and (name, role.mode, role.window) != ("reasoner", "on", "any"):
        yield "kind", "there is one reasoner: the role named reasoner, switched on, with the window any"
    if role.window == "in_decode" and role.kind not in ("decider", "probe"):
        yield "window", "only a decider or a probe may run in_decode"
    if role.writes == "tokens" and role.kind != "reasoner":
        yield "writes", "only the reasoner may write tokens that the client sees"
    if name == "memory-writer" and role.mode == "on" and role.writes != "memory":
        yield "writes", "the memory writer must declare that it writes memory"
    if "text" not in role.sharing:
        yield "sharing", "every role shares text"
    if "states" in role.sharing and (role.kind, role.served_by) != ("probe", SELF):
        yield "sharing", "only a probe inside the engine (served_by: self) may share states"
    if "tokens" in role.sharing and not _has_engines_tokenizer(role, surroundings):
        engine_hash = surroundings.tokenizer_sha256 or "none is loaded"
        message = f"sharing tokens takes the engine's own tokenizer hash ({engine_hash})"
        yield "tokenizer_sha256", message
    if problem := _server_problem(name, role, surroundings):
        yield "served_by", problem


def _has_engines_tokenizer(role: Role, surroundings: Surroundings) -> bool:
    if not role.tokenizer_sha256:
        return False
    return surroundings.tokenizer_sha256 in (None, role.tokenizer_sha256)


def _only_server(name: str, role: Role) -> str | None:
    if name == "narrator":
        return "templates"
    return {"reasoner": SELF, "librarian": "index"}.get(role.kind)


def _server_problem(name: str, role: Role, surroundings: Surroundings) -> str | None:
    if only := _only_server(name, role):
        if role.served_by == only:
            return None
        return f"this role can only be served by {only}"
    if remote := backend_model(role.served_by):
        backend, _ = remote
        if surroundings.backends is None or backend in surroundings.backends:
            return None
        return f"there is no backend `{backend}`; give it with --backend"

    if role.kind == "clerk":
        models = [SELF]
    elif surroundings.deciders is None:
        return None
    else:
        models = ["auto", SELF, MINILM, *LAYA_SUBFOLDERS, *surroundings.deciders]
    if role.served_by in models:
        return None
    known = ", ".join(dict.fromkeys(models))
    return f"there is no model `{role.served_by}`; name {known} or backend:ID/MODEL"
