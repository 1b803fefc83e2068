"""To the API actor, from the driver that supervises the others."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tandem.actors.actor import Address, Message
from tandem.actors.local_models.model import LocalModel
from tandem.actors.messages.model import ModelInfo

State = Literal["unloaded", "loading", "ready", "refused", "failed"]

CHAT_KINDS = ("llm", "model")  # of the served model's actors, and of another's


@dataclass(frozen=True, slots=True)
class Peer:
    name: str
    kind: str
    state: State = "loading"
    address: Address | None = None  # set while it is ready
    pid: int | None = None
    node: str | None = None
    restarts: int = 0
    starts: int = 0  # attempts so far, which tells a new refusal from an old one
    problem: str = ""  # why it was refused or failed, or what it goes on in spite of
    model: ModelInfo | None = None
    hangs: int = 0
    on_demand: bool = False  # it was unloaded, or never loaded, and a request may have it loaded


@dataclass(frozen=True, slots=True)
class Directory(Message[None]):
    version: int
    peers: Mapping[str, Peer]


@dataclass(frozen=True, slots=True)
class Listen(Message[None]):
    pass


@dataclass(frozen=True, slots=True)
class Drain(Message[None]):
    """Stop listening, and give the requests in flight this long."""

    grace_s: float


@dataclass(frozen=True, slots=True)
class DesiredState:
    name: str
    state: Literal["loaded", "unloaded"]
    evictable: bool = True
    model: LocalModel | None = None  # of an actor that is named after one


@dataclass(frozen=True, slots=True)
class NextDesiredState(Message[DesiredState]):
    """The driver has no mailbox, so it asks which actor to start or stop next."""


@dataclass(frozen=True, slots=True)
class Vacate(Message[None]):
    """Answered when a model's requests have ended. New ones wait until it has been unloaded, and loaded again."""

    name: str


@dataclass(frozen=True, slots=True)
class DeclaredClaim(Message[int]):
    """The bytes that a model's roles declare. Its own estimate counts instead if that is larger."""

    name: str


@dataclass(frozen=True, slots=True)
class Greeting:
    """What start-up prints beside the directory."""

    skill_count: int
    own_skill_count: int
    problem_count: int
    library_mode: str
    sign_in_code: str
    route: str = ""  # how chats reach a model that another program runs


@dataclass(frozen=True, slots=True)
class AwaitReady(Message[Greeting]):
    pass
