"""A worker's own rules and its tools' effects, as its WORKER.md declares them."""

from collections.abc import Collection, Mapping
from typing import Any

from pydantic import Field, ValidationError

from tandem.packages.package import Strict
from tandem.packages.rules import MAX_RULES, Rule
from tandem.packages.workforce.profile import Effect


class Conduct(Strict):
    rules: tuple[Rule, ...] = Field((), max_length=MAX_RULES)
    effects: dict[str, Effect] = Field({}, max_length=512)

    def named_rules(self, worker_id: str) -> dict[str, Rule]:
        return {f"{worker_id}#{number}": rule for number, rule in enumerate(self.rules, start=1)}


def declared_conduct(declared: Mapping[str, Any], kinds_keys: Collection[str], faults: list[str]) -> Conduct:
    """A kind that has a setting of one of these names keeps it."""
    keys = (Conduct.model_fields.keys() & declared.keys()) - set(kinds_keys)
    try:
        conduct = Conduct.model_validate({key: declared[key] for key in keys})
    except ValidationError as error:
        for problem in error.errors():
            key = ".".join(map(str, problem["loc"]))
            faults.append(f"has a fault at `{key}:` in WORKER.md: {problem['msg'].removeprefix('Value error, ')}.")
        return Conduct()
    faults += [f"has a rule in WORKER.md that can never match: {rule.flaw}." for rule in conduct.rules if rule.flaw]
    return conduct
