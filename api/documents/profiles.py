"""The profiles document: how to know a client, and how much guidance its turns get."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from tandem.actors.chat.request import Effect
from tandem.actors.settings import LibraryMode
from tandem.packages import rules as owners
from tandem.packages.package import Capability, Name, Strict

# always: for any model, though it is made for a small one. shadow: journaled and counted, but not acted on.
GuardMode = Literal["on", "always", "shadow", "off"]


class Client(Strict):
    """Known by any one of these signs."""

    user_agent: str | None = Field(None, min_length=1, max_length=200)  # how it begins
    header: str | None = Field(None, min_length=1, max_length=200)  # how a header's name begins
    tool_names: tuple[str, ...] = Field((), max_length=20)  # it offers all of them
    pitfalls: Name | None = None  # the package that follows the tool card


class Rule(Strict):
    """Applies when all that it states is so."""

    profile: Name
    client: Name | None = None
    has_tools: bool | None = None
    can: tuple[Capability, ...] = ()
    cannot: tuple[Capability, ...] = ()


class Profile(Strict):
    description: str = Field("", max_length=1000)
    notes: bool = True
    shadow: bool = False  # plan and journal, but send the client's own prompt
    default_class: Name = "chat"
    cards: tuple[Name, ...] = Field((), max_length=12)
    library: LibraryMode = "off"
    guards: dict[Name, GuardMode] = Field({}, max_length=128)  # a check that is not named is on
    effects: dict[str, Effect] = Field({}, max_length=512)  # by a tool's name


class CallRule(owners.Rule):
    # Names of profiles, and `worker/ID`. With none, it holds for every chat.
    applies_to: tuple[Annotated[str, StringConstraints(max_length=200)], ...] = Field((), max_length=64)

    def covers(self, other: "CallRule") -> bool:
        """It says the same, whatever its reason, in every chat that the other is for."""
        is_as_wide = not self.applies_to or (bool(other.applies_to) and {*other.applies_to} <= {*self.applies_to})
        return is_as_wide and self._words() == other._words()

    def _words(self) -> list[list[str]]:
        return [(part or "").split() for part in (self.deny, self.ask, self.require, self.before, self.after)]


class Profiles(Strict):
    default: Name
    profiles: dict[Name, Profile] = Field(min_length=1, max_length=64)
    clients: dict[Name, Client] = Field({}, max_length=64)
    rules: tuple[Rule, ...] = Field((), max_length=64)  # the first that applies wins
    call_rules: dict[Name, CallRule] = Field({}, max_length=owners.MAX_RULES)
