"""What the conductor decided for a turn, and the request that results."""

from dataclasses import dataclass, field, replace

from tandem.actors.chat import ChatRequest, Json
from tandem.api.conductor.classifier import Choice
from tandem.api.conductor.words import SideRequest
from tandem.api.documents.router import Policy
from tandem.packages.package import Capability

ANSWER_ROOM_TOKENS = 256  # notes give way before they would leave an answer less


@dataclass(frozen=True, slots=True)
class Plan:
    client: str
    profile: str
    can: frozenset[Capability] = frozenset()
    side_request: SideRequest | None = None
    shadow: bool = False
    session: str = ""
    tool_turn: bool = False
    turn_class: str = ""
    choice: Choice = field(default_factory=Choice)
    policy: Policy = field(default_factory=Policy)
    packages: tuple[str, ...] = ()  # those of this turn's note
    left_out: dict[str, str] = field(default_factory=dict)
    live: tuple[str, ...] = ()
    note: str = ""
    notes: tuple[tuple[int, str], ...] = ()  # (message index, text): the replayed ones, then this turn's

    @property
    def guided(self) -> bool:
        return bool(self.session) and not self.shadow

    def apply(self, request: ChatRequest) -> ChatRequest:
        """A client's own thinking switch wins over the class's."""
        if not self.guided:
            return request
        notes = dict(self.notes)
        return replace(
            request,
            messages=tuple(replace(m, note=notes[n]) if n in notes else m for n, m in enumerate(request.messages)),
            least_room_tokens=min(request.max_tokens or ANSWER_ROOM_TOKENS, ANSWER_ROOM_TOKENS) if notes else 1,
            thinking=self.policy.thinking if request.thinking is None else request.thinking,
            thinking_cap_tokens=self.policy.thinking_cap_tokens if request.thinking is None else None,
        )

    def with_first_notes(self, count: int) -> "Plan":
        """The newest goes first, which keeps the cached beginning."""
        reasons = dict.fromkeys(self.packages, "the context is full")
        return replace(self, notes=self.notes[:count], note="", packages=(), left_out=self.left_out | reasons)

    def explained(self) -> Json:
        return {
            "client": self.client,
            "profile": self.profile,
            "side_request": self.side_request,
            "shadow": self.shadow,
            "class": self.turn_class or None,
            "probs": self.choice.probs,
            "decided_by": self.choice.decided_by or None,
            "thinking": self.policy.thinking,
            "tools": {ability: ability in self.can for ability in ("shell", "file_write", "file_read")},
            "packages": list(self.packages),
            "live": [name for name in self.live if not name.startswith("+")],
            "left_out": [{"name": name, "reason": reason} for name, reason in self.left_out.items()],
            "note": self.note,
        }
