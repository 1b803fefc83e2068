"""What a check is, what it looks at, and what it may say."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.api.reading.ledger import Ledger

MAX_CALLS_REVIEWED = 128  # of one answer, by a check that is no rule

NOT_RUN = "Not run."  # how the result begins of a call that the model is asked to think over

Calls = tuple[ToolCall, ...]
Level = Literal["off", "safe", "on"]  # of coaching
Ending = Literal["stop", "length"]  # of an answer that is cut off: after `stop`, the model can be asked again
WordFilter = Callable[[str, bool], str]  # from the next words, and whether they are the last, to those that may go


@dataclass(frozen=True, slots=True)
class Proposal:
    """An answer that the client has not seen."""

    words: str = ""
    calls: Calls = ()
    reasoning: str = field(default="", compare=False)
    after_calls: str = field(default="", compare=False)  # the end of `words`, from where the first call began
    is_a_look_instead: bool = field(default=False, compare=False)  # of the model's calls, which held a guess
    was_told_by: frozenset[str] = field(default=frozenset(), compare=False)  # the checks for which it is a retry


@dataclass(frozen=True, slots=True)
class Objection:
    """It has no way to demand a change: whether to make one is always the model's choice."""

    fact: str  # a sentence that both the model and the user may read
    # What becomes of an answer that stays as it is: it passes, its calls are withheld, or it is marked as doubtful.
    outcome: Literal["let through", "withheld", "marked"] = "let through"
    ask_once: bool = False  # a model that gives the same answer again is believed
    # The next answer may be held to these tools, as far as they only look, or with none to words.
    held_to: tuple[str, ...] | None = None
    asks_about: Calls = ()  # the user can allow these
    question: str = ""  # by which the user is asked, in place of the fact and the calls' own text
    keeps_words: bool = False  # before that question; those that come with a call take it for done
    guess: str = ""  # the fact's words for a made-up value; a yes to any notice that has them answers this one too
    is_for_the_user: bool = False  # the model can do nothing about it, and is not asked again


@dataclass(frozen=True, slots=True)
class OwnAnswer:
    """Of a check that leads the turn."""

    words: str = ""
    calls: Calls = ()
    asks_about: Calls = ()  # the words are a question, and a yes sends these


@dataclass(frozen=True, slots=True)
class Helpers:
    """What a check that leads the turn may use."""

    write: Callable[[ChatRequest], Awaitable[str]]  # the model's words for a prompt that has no tools
    allows: Callable[[Calls], Awaitable[bool]]  # by the owner's rules


@dataclass(frozen=True, slots=True)
class Check:
    """Its hooks are functions of the ledger, in the order in which they run. One with nothing to do gives None."""

    name: str
    does: str  # a sentence for the dashboard
    whom: Literal["all", "steered", "small", "led", "coached", "ruled"] = "all"  # which chats it is for
    binds_tandem: bool = False  # it judges Tandem's own answers too, as a rule does
    asks_the_user: bool = False  # also of an answer that may well be right
    suits: Callable[[Ledger], object] | None = None  # false for tools on which it would harm a small model
    follows_a_lead: bool = False  # it is for any small model too, once Tandem has led that to rows in this request
    reads_cut_words: bool = False  # of an answer that has hit its limit, as one that may hold words does
    yields_to: str = ""  # a check that does all that this one does
    lead: Callable[[Ledger, Helpers], Awaitable[OwnAnswer | None]] | None = None  # answers in the model's place
    look: Callable[[Ledger], Calls] | None = None  # calls that go to the client before the model is asked
    again: Callable[[Ledger], Calls] | None = None  # the model's last call, amended; it must pass every check
    prepare: Callable[[Ledger, ChatRequest], ChatRequest | None] | None = None
    cuts_off: Callable[[Ledger, Proposal], Ending | None] | None = None  # by the end of what has been written so far
    holds_words: Callable[[Ledger], object] | None = None  # true where it may object to words, which then must wait
    mend: Callable[[Ledger, Proposal], Proposal | None] | None = None
    look_instead: Callable[[Ledger, Proposal], Calls] | None = None  # calls in place of the answer's
    judge: Callable[[Ledger, Proposal], Objection | None] | None = None
    filter_words: Callable[[Ledger], WordFilter] | None = None

    @property
    def is_a_rule(self) -> bool:
        """The owner's: it has no switch, sees calls as the client would get them, and never gives way."""
        return self.whom == "ruled"


def final_words(ledger: Ledger, proposal: Proposal) -> str | None:
    """None unless the answer ends the work: in words, or through the client's tool for that."""
    for call in proposal.calls:
        if argument := ledger.client.ending_tools.get(call.name):
            return f"{proposal.words}\n{call.parsed_arguments().get(argument, '')}".strip()
    return None if proposal.calls else proposal.words
