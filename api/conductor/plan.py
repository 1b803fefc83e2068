"""What the conductor decided for a turn, and the request that results."""

from dataclasses import dataclass, field, replace
from typing import get_args

from tandem.actors.chat.request import ChatRequest, Json
from tandem.api.conductor.classifier import Choice
from tandem.api.conductor.sessions import Fallbacks, Opening
from tandem.api.documents.router import Policy
from tandem.api.reading.side_requests import SideRequest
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
    notes: tuple[tuple[int, str], ...] = ()  # (message index, text): replayed, then this turn's
    opening: Opening | None = None
    fallbacks: Fallbacks = field(default_factory=dict)

    @property
    def guided(self) -> bool:
        return bool(self.session) and not self.shadow

    @property
    def is_untouched(self) -> bool:
        """The model gets the client's own prompt, and the client the model's own answer."""
        return self.shadow or self.profile == "raw"

    def apply(self, request: ChatRequest) -> ChatRequest:
        """A client's own thinking switch wins over the class's."""
        if not self.guided:
            return request
        messages = list(request.messages)
        for index, note in self.notes:
            messages[index] = replace(messages[index], note=note)
        min_room_tokens = 1
        if self.notes:
            min_room_tokens = min(request.max_tokens or ANSWER_ROOM_TOKENS, ANSWER_ROOM_TOKENS)
        thinking = request.thinking
        thinking_cap_tokens = request.thinking_cap_tokens
        if thinking is None:
            thinking = self.policy.thinking
            thinking_cap_tokens = self.policy.thinking_cap_tokens
        return replace(
            request,
            messages=tuple(messages),
            min_room_tokens=min_room_tokens,
            thinking=thinking,
            thinking_cap_tokens=thinking_cap_tokens,
            thinking_is_advice=request.thinking is None,
        )

    def with_first_notes(self, count: int) -> "Plan":
        """The newest goes first, which keeps the cached beginning."""
        left_out = self.left_out | dict.fromkeys(self.packages, "the context is full")
        return replace(self, notes=self.notes[:count], note="", packages=(), left_out=left_out)

    def explained(self) -> Json:
        left_out = [{"name": name, "reason": reason} for name, reason in self.left_out.items()]
        return {
            "client": self.client,
            "profile": self.profile,
            "side_request": self.side_request,
            "shadow": self.shadow,
            "class": self.turn_class or None,
            "probs": self.choice.probs,
            "decided_by": self.choice.decided_by or None,
            "thinking": self.policy.thinking,
            "tools": {ability: ability in self.can for ability in get_args(Capability)},
            "packages": list(self.packages),
            "live": [name for name in self.live if not name.startswith("+")],
            "left_out": left_out,
            "note": self.note,
            "replayed_notes": len(self.notes) - bool(self.note),
            "fallbacks": self.fallbacks,
        }
