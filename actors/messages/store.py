"""To the store."""

from collections.abc import Mapping
from dataclasses import dataclass

from tandem.actors.actor import Message
from tandem.actors.chat import Json


@dataclass(frozen=True, slots=True)
class Version:
    version: int
    document: Json
    note: str
    created_at: float


@dataclass(frozen=True, slots=True)
class ReadDocuments(Message[dict[str, Version]]):
    """The latest version of each. A document that the home lacks is first stored from `shipped`."""

    shipped: Mapping[str, Json]


@dataclass(frozen=True, slots=True)
class SaveDocument(Message[int]):
    name: str
    document: Json
    base_version: int
    note: str
    shipped: Json | None = None  # set by a migration: the release's document that this version catches up with


@dataclass(frozen=True, slots=True)
class ReadVersions(Message[list[Version]]):
    name: str
    limit: int
    before: int | None = None


@dataclass(frozen=True, slots=True)
class ReadShipped(Message[Json]):
    """The document as it was shipped when this home last caught up, which tells a user's edits from old texts."""

    name: str


@dataclass(frozen=True, slots=True)
class AppendJournal(Message[None]):
    at: float
    kind: str
    fields: Json


@dataclass(frozen=True, slots=True)
class ReadJournal(Message[list[Json]]):
    kind: str | None
    limit: int
    before: int | None = None


@dataclass(frozen=True, slots=True)
class Session:
    """A conversation's state after one of its messages. It is whole, so only the latest is ever needed."""

    id: str
    turn_class: str = ""
    live: tuple[str, ...] = ()  # the packages and cards in its notes
    notes: tuple[tuple[int, str], ...] = ()  # (place in the history, text)
    grant: str = ""  # the token in its {tandem_url}


@dataclass(frozen=True, slots=True)
class FindSession(Message[tuple[int, Session] | None]):
    """The latest place in a history that has a session. At the last place only the same variant counts."""

    chain: tuple[str, ...]  # a hash for each place, of the history up to it
    variant: str


@dataclass(frozen=True, slots=True)
class SaveSession(Message[Session]):
    """The first to save wins; the reply is the winner."""

    key: str
    variant: str
    session: Session


@dataclass(frozen=True, slots=True)
class RenewGrant(Message[None]):
    digest: str


@dataclass(frozen=True, slots=True)
class CheckGrant(Message[bool]):
    digest: str
