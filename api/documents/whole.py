"""The documents as one value, and as they are shipped."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import yaml

from tandem.actors.chat.request import Json
from tandem.api.documents.profiles import Profiles
from tandem.api.documents.roles import DeciderPolicies, Roles
from tandem.api.documents.router import Router
from tandem.library.shelf import SHIPPED, Shelf
from tandem.packages.package import Packages, Strict, skill_package
from tandem.packages.shipped import TEXTS, shipped_packages

SHAPES: dict[str, type[Strict]] = {
    "packages": Packages,
    "router": Router,
    "profiles": Profiles,
    "roles": Roles,
    "deciders": DeciderPolicies,
}


@dataclass(frozen=True, slots=True, eq=False)
class Documents:
    packages: Packages
    router: Router
    profiles: Profiles
    roles: Roles
    deciders: DeciderPolicies

    @classmethod
    def parse(cls, documents: dict[str, Json]) -> Self:
        parsed = {name: shape.model_validate(documents[name]) for name, shape in SHAPES.items()}
        return cls(**parsed)  # type: ignore[arg-type]


def _shipped_source(name: str) -> object:
    if name != "packages":
        return yaml.safe_load((TEXTS / f"{name}.yaml").read_bytes())
    shelf = Shelf([SHIPPED])
    shelf.read()
    skills = {skill: skill_package(skill) for skill in shelf.skills}
    return {"packages": shipped_packages() | skills}


@cache
def shipped_documents() -> dict[str, Json]:
    """With every default written out, so that a user sees what there is to set."""
    documents = {}
    for name, shape in SHAPES.items():
        documents[name] = shape.model_validate(_shipped_source(name)).model_dump(mode="json")
    return documents
