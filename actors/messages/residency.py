"""To the residency planner."""

from dataclasses import dataclass

from tandem.actors.actor import Address, Message


@dataclass(frozen=True, slots=True)
class Claim:
    name: str
    address: Address
    bytes: int
    evictable: bool
    node: str = ""
    takes_turns: bool = False  # with others that do: it gives way to them once its chats have ended


@dataclass(frozen=True, slots=True)
class Admit(Message[tuple[str, ...]]):
    """Answered when no other model is loading: with nothing if granted, else with the models to unload first."""

    claim: Claim


@dataclass(frozen=True, slots=True)
class Amend(Message[None]):
    """A granted claim has grown, has become evictable, or has stopped being so."""

    claim: Claim


@dataclass(frozen=True, slots=True)
class Loaded(Message[None]):
    name: str


@dataclass(frozen=True, slots=True)
class Release(Message[None]):
    name: str


@dataclass(frozen=True, slots=True)
class Used(Message[None]):
    """The model is wanted for at least this much longer."""

    name: str
    for_s: float


@dataclass(frozen=True, slots=True)
class Holding:
    name: str
    device: str
    claim_bytes: int
    resident_bytes: int
    peak_bytes: int


@dataclass(frozen=True, slots=True)
class ReadLedger(Message[tuple[Holding, ...]]):
    pass
