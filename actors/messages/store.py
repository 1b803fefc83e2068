"""To the store."""

from collections.abc import Mapping
from dataclasses import dataclass

from tandem.actors.actor import Message
from tandem.actors.chat.request import Json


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
    applies: str | None = None  # the proposal that it carries out
    along_with: tuple["SaveDocument", ...] = ()  # all are stored, or none


@dataclass(frozen=True, slots=True)
class ReadVersions(Message[list[Version]]):
    name: str
    limit: int
    before: int | None = None


@dataclass(frozen=True, slots=True)
class ReadPackageVersions(Message[list[Version]]):
    """The versions of the packages document that changed this one. `document` is its entry, or empty."""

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
class CountTagged(Message[list[int]]):
    tags: tuple[str, ...]  # each as `KIND/TAG`


@dataclass(frozen=True, slots=True)
class ReadJournal(Message[list[Json]]):
    kind: str | None
    limit: int
    before: int | None = None
    tag: str | None = None  # `session:ID`, or a name after `package:`, `class:`, `profile:` or `guard:`
    loosely: bool = False  # the tag's name may be any part of one, in any case; of a session's id, its beginning
    since: float | None = None
    until: float | None = None


@dataclass(frozen=True, slots=True)
class CountPackageUses(Message[dict[str, int]]):
    hours: int


@dataclass(frozen=True, slots=True)
class Session:
    """A conversation's state after one of its messages. It is whole, so only the latest is ever needed."""

    id: str
    turn_class: str = ""
    live: tuple[str, ...] = ()  # the packages and cards in its notes
    notes: tuple[tuple[int, str], ...] = ()  # (place in the history, text)
    grant: str = ""  # the token in its {tandem_url}
    latest_packages: tuple[str, ...] = ()  # those of its last note


OPENING = "/opening"  # ends the fingerprint of a chat that has had no answer yet, which no other fingerprint may find


@dataclass(frozen=True, slots=True)
class FindSession(Message[tuple[int, Session] | None]):
    """The latest place in a history that has a session. At the last place only the same fingerprint counts."""

    chain: tuple[str, ...]  # a hash for each place, of the history up to it
    fingerprint: str


@dataclass(frozen=True, slots=True)
class SaveSession(Message[Session]):
    """The first to save wins, unless this one `replaces` it; the reply is the winner."""

    key: str
    fingerprint: str
    session: Session
    replaces: bool = False


@dataclass(frozen=True, slots=True)
class RenewGrant(Message[None]):
    digest: str


@dataclass(frozen=True, slots=True)
class CheckGrant(Message[bool]):
    digest: str


@dataclass(frozen=True, slots=True)
class Proposal:
    id: str
    package: str
    mode: str  # replace, append, switch-off, switch-off-guard (`package` names the guard), or memory
    title: str
    reason: str
    text: str
    base_sha256: str  # of the package's text when the model proposed the change
    evidence: Json
    created_at: float
    status: str = "pending"


@dataclass(frozen=True, slots=True)
class AddProposal(Message[None]):
    proposal: Proposal


@dataclass(frozen=True, slots=True)
class ReadProposals(Message[list[Proposal]]):
    """Those that are pending, and the latest that were decided; newest first."""


@dataclass(frozen=True, slots=True)
class ReadProposal(Message[Proposal]):
    id: str


@dataclass(frozen=True, slots=True)
class RejectProposal(Message[None]):
    id: str


@dataclass(frozen=True, slots=True)
class AcceptMemory(Message[str]):
    """Keeps the memory that this proposal holds."""

    proposal_id: str


@dataclass(frozen=True, slots=True)
class KeptMemory:
    id: str
    title: str
    text: str
    created_at: float
    account: str  # whose it is; empty for the owner's


@dataclass(frozen=True, slots=True)
class AddMemory(Message[str]):
    title: str
    text: str
    account: str


@dataclass(frozen=True, slots=True)
class SearchMemories(Message[list[tuple[KeptMemory, float]]]):
    """With no query, the newest."""

    query: str | None
    k: int
    account: str | None  # None: everyone's


@dataclass(frozen=True, slots=True)
class ReadMemory(Message[KeptMemory]):
    id: str
    account: str


@dataclass(frozen=True, slots=True)
class DeleteMemory(Message[None]):
    id: str


@dataclass(frozen=True, slots=True)
class SaveWorkerSteps(Message[None]):
    """The calls and results behind an answer, which the client never sees and so cannot send back."""

    key: str
    steps: list[Json]


@dataclass(frozen=True, slots=True)
class ReadWorkerSteps(Message[dict[str, list[Json]]]):
    keys: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SaveEval(Message[None]):
    package: str
    text_sha256: str
    model: str
    result: Json


@dataclass(frozen=True, slots=True)
class ReadEvals(Message[list[SaveEval]]):
    """Newest first."""


@dataclass(frozen=True, slots=True)
class SaveEffects(Message[None]):
    effects: dict[str, dict[str, float]]  # each effect's probability, by a digest of the tool's description


@dataclass(frozen=True, slots=True)
class ReadEffects(Message[dict[str, dict[str, float]]]):
    digests: tuple[str, ...]
