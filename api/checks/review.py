"""One turn's checks at work: each hook of each, with its switch and its report."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from tandem.actors.chat.request import ChatRequest, ToolCall
from tandem.api.checks.check import (
    MAX_CALLS_REVIEWED,
    Calls,
    Check,
    Ending,
    Helpers,
    Level,
    Objection,
    OwnAnswer,
    Proposal,
    WordFilter,
)
from tandem.api.checks.notices import Objections, is_overruled
from tandem.api.reading.ledger import Ledger

OUTCOMES = {
    "asked again": "The answer was withdrawn, and the model was told why and asked again.",
    "let through": "The model did not mend its answer. The fault destroys nothing, so the client got it as it was.",
    "withheld": "The calls never reached the client, and the user was told.",
    "marked": "The client got the words, with a line that warns of them.",
    "mended": "The answer was put into the right form.",
    "cut off": "The model was stopped while it wrote the same thing over and over, or copied its tools.",
    "looked": "Tandem made a call that only looks, in the model's place.",
    "led": "Tandem took this step of a small job, and asked the model only for code or an explanation.",
    "steered": "The prompt or the grammar was shaped; nothing was wrong.",
    "shadow": "It would have acted, but is only watched.",
}


class Report(Protocol):
    def __call__(self, check: str, outcome: str, fact: str = "", calls: Sequence[ToolCall] = (), /) -> object: ...


@dataclass(frozen=True, slots=True)
class ClientsView:
    """The chat and the model's calls as the client has them, where the model is shown other tools."""

    ledger: Ledger
    calls: Callable[[Calls], Calls]


@dataclass(frozen=True, slots=True)
class Review:
    ledger: Ledger
    checks: Sequence[Check]
    report: Report
    in_shadow: Collection[str] = ()
    clients_view: ClientsView | None = None
    level: Level = "off"

    @property
    def is_coached(self) -> bool:
        return self.level != "off"

    @property
    def is_choice_free(self) -> bool:
        request = self.ledger.request
        return request.tool_choice == "auto" and not request.allowed_tools and not request.response_schema

    def _acts(self, check: Check, outcome: str = "", fact: str = "", calls: Calls = ()) -> bool:
        """Of a check that has something to do. In shadow, that is only reported."""
        if outcome := "shadow" if check.name in self.in_shadow else outcome:
            self.report(check.name, outcome, fact, calls)
        return outcome != "shadow"

    def _ledger_of(self, check: Check) -> Ledger:
        return self.clients_view.ledger if self.clients_view and check.is_a_rule else self.ledger

    async def led(self, write: Callable[[ChatRequest], Awaitable[str]]) -> OwnAnswer | None:
        async def allows(calls: Calls) -> bool:
            return not await self.objections(Proposal("", calls), is_tandems=True)

        for check in self.checks if self.is_choice_free else ():
            is_on = check.name not in self.in_shadow
            if is_on and check.lead and (answer := await check.lead(self.ledger, Helpers(write, allows))):
                self.report(check.name, "led", "", answer.calls)
                return answer
        return None

    async def looks(self, in_place_of: Proposal | None = None) -> Calls:
        """Tandem's own, which the owner's rules hold for too."""
        for check in self.checks if self.is_choice_free else ():
            calls: Calls = ()
            if in_place_of is None and check.look:
                calls = await self.ledger.settled(partial(check.look, self.ledger))
            elif in_place_of and check.look_instead:
                work = partial(check.look_instead, self.ledger, in_place_of)
                calls = await self.ledger.settled(work, in_place_of.calls)
            if calls and await self._may_be_taken(calls) and self._acts(check, "looked", "", calls):
                return calls
        return ()

    async def amended_calls(self) -> Calls:
        for check in self.checks if self.is_choice_free else ():
            calls = await self.ledger.settled(partial(check.again, self.ledger)) if check.again else ()
            if calls and not await self.objections(Proposal("", calls)) and self._acts(check, "mended", "", calls):
                return calls
        return ()

    def cuts_off(self, so_far: Proposal) -> Ending | None:
        for check in self.checks:
            if check.cuts_off and check.name not in self.in_shadow and (ending := check.cuts_off(self.ledger, so_far)):
                self.report(check.name, "cut off")
                return ending
        return None

    async def word_filter(self) -> WordFilter | None:
        check = next((one for one in self.checks if one.filter_words and one.name not in self.in_shadow), None)
        if check is None or check.filter_words is None or self.ledger.request.response_schema:
            return None
        let_go, chars_kept_back = await self.ledger.settled(partial(check.filter_words, self.ledger)), 0

        def reported(words: str, is_last: bool) -> str:
            nonlocal chars_kept_back
            passed = let_go(words, is_last)
            chars_kept_back += len(words) - len(passed)
            if is_last and chars_kept_back:
                self.report(check.name, "mended")
            return passed

        return reported

    async def _may_be_taken(self, looks: Calls) -> bool:
        ledger, rules = self.ledger, [check for check in self.checks if check.is_a_rule]
        only_look = await ledger.settled(lambda: all(ledger.only_looks(ledger.action(call)) for call in looks))
        return only_look and not await self._judged(rules, Proposal("", looks))

    async def prepared(self) -> ChatRequest:
        request = self.ledger.request
        for check in self.checks:
            is_on = check.name not in self.in_shadow
            if (
                is_on
                and check.prepare
                and (new := await self.ledger.settled(partial(check.prepare, self.ledger, request)))
            ):
                self.report(check.name, "steered")
                request = new
        return request

    async def holds_words(self) -> bool:
        """A model that is not coached has its words streamed at once, unless a rule is due."""
        if self.is_coached and not self.ledger.request.stream:  # nobody waits for them
            return True
        for check in self.checks:
            may_hold = check.name not in self.in_shadow and (check.is_a_rule or self.is_coached)
            ledger = self._ledger_of(check)
            if may_hold and check.holds_words and bool(await ledger.settled(partial(check.holds_words, ledger))):
                return True
        return False

    async def mended(self, proposal: Proposal) -> Proposal:
        for check in self.checks:
            if check.mend:
                new = await self.ledger.settled(partial(check.mend, self.ledger, proposal), proposal.calls)
                if new and new != proposal and self._acts(check, "mended", "", new.calls):
                    proposal = new
        looks = await self.looks(proposal)
        return replace(proposal, calls=looks, is_a_look_instead=True) if looks else proposal

    async def objections(self, proposal: Proposal, *, is_cut: bool = False, is_tandems: bool = False) -> Objections:
        """Of a cut answer, guards see the calls that are whole. Rules see all, as a client may complete one."""
        whole = tuple(call for call in proposal.calls[:MAX_CALLS_REVIEWED] if call.has_whole_arguments or not is_cut)
        has_only_cut_words = is_cut and not whole
        guards = [check for check in self.checks if not check.is_a_rule]
        guards = [check for check in guards if not has_only_cut_words or check.holds_words or check.reads_cut_words]
        guards = [check for check in guards if check.binds_tandem or not is_tandems]
        rules = [check for check in self.checks if check.is_a_rule and (proposal.calls or not is_cut)]
        found = [*await self._judged(guards, replace(proposal, calls=whole)), *await self._judged(rules, proposal)]
        offered = () if proposal.calls else tuple(call for _, one in found for call in one.asks_about)
        if offered and await self._judged(rules, Proposal("", offered)):  # a yes could not send them
            found = [(check, one) for check, one in found if not one.asks_about]
        return [(check, one) for check, one in found if self._acts(check, "", one.fact, proposal.calls)]

    async def _judged(self, checks: Sequence[Check], proposal: Proposal) -> Objections:
        """`checks` are all rules, or none is."""
        if not checks:
            return []
        ledger = self._ledger_of(checks[0])
        if self.clients_view and checks[0].is_a_rule:
            proposal = replace(proposal, calls=self.clients_view.calls(proposal.calls))

        def judge() -> list[tuple[Check, Objection]]:
            said = ((check, check.judge(ledger, proposal)) for check in checks if check.judge)
            return [(check, one) for check, one in said if one and not is_overruled(ledger, check, one)]

        return await ledger.settled(judge, proposal.calls)
