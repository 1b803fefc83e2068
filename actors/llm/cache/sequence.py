"""One request's tokens in the engine, and how many of them may come from another's cache."""

from dataclasses import dataclass

from tandem.actors.chat.prefixes import shared_length
from tandem.actors.llm.runners.base import PlacedImage, State


@dataclass(eq=False, slots=True)
class Entry:
    """The state of a finished sequence."""

    tokens: list[int]
    state: State
    # A prompt that shares this much continues the same chat; the rest was only its answer.
    history_length: int
    is_snapshot: bool = False  # of a cache that cannot rewind: it is copied, since a retry will want it again
    long_rope: bool = False
    system_length: int = 0
    caller: str = ""


@dataclass(eq=False, slots=True)
class Sequence:
    id: str
    tokens: list[int]  # the prompt, then the answer so far
    history_length: int  # the prompt without the opening of the answer: the next turn begins with this much
    state: State = None
    computed: int = 0  # tokens in the state
    cached: int | None = None  # of those, how many it started with
    system_length: int = 0  # the system prompt and the tools, which is all that callers share
    images: tuple[PlacedImage, ...] = ()
    long_rope: bool = False
    caller: str = ""
    fork_length: int = 0  # where it parts from an earlier chat, as the next one may too

    @property
    def pending(self) -> int:
        return len(self.tokens) - self.computed

    @property
    def snapshot_lengths(self) -> tuple[int, ...]:
        """Where a cache that cannot rewind is copied: an answer may come back altered, or be asked for again."""
        return self.system_length, self.history_length, self.fork_length

    def reusable_length(self, other: "Sequence | Entry") -> int:
        """One token is always left, to give the next logits.

        Whoever sees that a guess was cached has confirmed it, so a chat's own words serve its caller alone.
        """
        if other.long_rope != self.long_rope:
            return 0
        limit = len(self.tokens) - 1
        if other.caller != self.caller:
            limit = min(limit, self.system_length, other.system_length)
        return shared_length(other.tokens, self.tokens, limit)

    def entry(self, state: State) -> Entry:
        """Of what it has computed."""
        return Entry(
            self.tokens[: self.computed],
            state,
            history_length=min(self.history_length, self.computed),
            long_rope=self.long_rope,
            system_length=self.system_length,
            caller=self.caller,
        )
