"""The roles document, with the contract that every role signs, and the deciders document."""

from typing import Literal

from pydantic import Field

from tandem.api.devices.windows import Window
from tandem.packages.package import Name, Strict

Kind = Literal["reasoner", "decider", "probe", "clerk", "librarian", "tool"]

# The server's own tasks, and the kind that each asks for.
TASKS: dict[str, Kind] = {
    "reasoner": "reasoner",
    "ask": "decider",
    "tester": "decider",
    "librarian": "librarian",
    "memory-gate": "decider",
    "memory-writer": "clerk",
    "narrator": "clerk",
    "shadow-reader": "probe",
}


class Role(Strict):
    kind: Kind
    served_by: str = Field(min_length=1, max_length=300)
    mode: Literal["on", "shadow", "off"] = "on"  # shadow: asked and journaled, but not acted on
    memory_claim_gib: float = Field(ge=0, le=1_000_000)
    window: Window
    preemptible: bool = True
    latency_budget_ms: float | None = Field(None, gt=0, le=3_600_000)
    fallback: str = Field("pass", pattern=r"^(pass|stale|skip|role:\w[\w.-]*)$", max_length=70)
    writes: Literal["tokens", "notes", "memory", "nothing"] = "nothing"
    tokenizer_sha256: str | None = Field(None, pattern=r"^[0-9a-f]{64}$")
    sharing: tuple[Literal["text", "tokens", "states"], ...] = ("text",)

    @property
    def next_role(self) -> str | None:
        if not self.fallback.startswith("role:"):
            return None
        return self.fallback.removeprefix("role:")


class Roles(Strict):
    roles: dict[Name, Role] = Field(max_length=64)
    in_decode_share: float = Field(0.1, ge=0.01, le=0.9)
    # How long a session is silent before the memory writer reads it.
    quiet_s: float = Field(120, ge=1, le=86_400)
    narrate_every_s: float = Field(10, ge=1, le=3600)

    def mode(self, name: str) -> str:
        return self.roles[name].mode if name in self.roles else "off"


class DeciderEntry(Strict):
    load: Literal["on_start", "on_demand", "off"]


class DeciderPolicies(Strict):
    deciders: dict[Name, DeciderEntry] = Field(max_length=64)

    def load_policy(self, name: str) -> str:
        return self.deciders[name].load if name in self.deciders else "on_start"
