"""One turn's guards at work: they mend and judge each of its answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from tandem.actors.chat.request import ToolCall
from tandem.api.documents.guards import GuardMode
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import ORDERS, TALKS
from tandem.api.guards.notices import is_overruled
from tandem.api.guards.registry import GUARDS, Guard
from tandem.api.guards.repair.mend_calls import mended_call
from tandem.api.guards.repair.quotations import quotes_a_call
from tandem.api.guards.repair.stray_calls import calls_in, markup_start
from tandem.api.guards.verdict import Objection, Proposal

MAX_CALLS_REVIEWED = 128  # of one answer


class Report(Protocol):
    def __call__(self, guard: str, outcome: str, fact: str = "", calls: Sequence[ToolCall] = (), /) -> object: ...


class Review:
    def __init__(
        self, ledger: Ledger, modes: Mapping[str, GuardMode], report: Report, guards: Mapping[str, Guard] = GUARDS
    ) -> None:
        self.ledger = ledger
        self.report = report
        self._modes = modes
        self._guards = {name: guard for name, guard in guards.items() if name in modes}

    def acts(self, name: str, fact: str = "", calls: Sequence[ToolCall] = ()) -> bool:
        """Of a guard that has something to do. In shadow, that is only reported."""
        if self._modes.get(name) == "shadow":
            self.report(name, "shadow", fact, calls)
        return self.is_on(name)

    def has(self, name: str) -> bool:
        return name in self._modes

    def is_on(self, name: str) -> bool:
        return self._modes.get(name) == "on"

    async def repaired(self, proposal: Proposal, reasoning: str = "") -> Proposal:
        """Not for an answer that was cut. Of reasoning, a call counts only if nothing follows it."""
        mended, text = proposal, proposal.words
        if not text.strip() and (start := markup_start(reasoning)) is not None:
            text = reasoning[start:]
        found = None if proposal.calls or self.ledger.request.response_schema else calls_in(text, self.ledger.tools)
        if found and not await self.ledger.settled(partial(self._is_only_shown, found, text)):
            mended = found
        mended = replace(mended, calls=tuple(mended_call(call, self.ledger.tools) for call in mended.calls))
        if mended == proposal or not self.acts("repair", "", mended.calls):
            return proposal
        self.report("repair", "mended", "", mended.calls)
        return mended

    def _is_only_shown(self, found: Proposal, text: str) -> bool:
        """It is a quotation; or a change, in a code block, for a user who has only asked something."""
        ledger = self.ledger
        if quotes_a_call(text, ledger):
            return True
        if not text.lstrip().startswith("```") or all(map(ledger.only_looks, map(ledger.action, found.calls))):
            return False
        return ledger.task_has(TALKS) and not ledger.task_has(ORDERS)

    async def objections(self, proposal: Proposal) -> dict[str, Objection]:
        """By guard."""
        proposal = replace(proposal, calls=proposal.calls[:MAX_CALLS_REVIEWED])
        found = {}
        for name, guard in self._guards.items():
            objection = await self.ledger.settled(partial(self._judge, guard, proposal))
            if objection and self.acts(name, objection.fact, proposal.calls):
                found[name] = objection
        return found

    async def objections_to_a_cut_answer(self, proposal: Proposal) -> dict[str, Objection]:
        """A call that was cut is never touched. Those before it are whole, and would run."""
        whole = replace(proposal, calls=tuple(call for call in proposal.calls if call.has_whole_arguments))
        return await self.objections(whole) if whole.calls else {}

    def _judge(self, guard: Guard, proposal: Proposal) -> Objection | None:
        objection = guard(self.ledger, proposal)
        return None if objection is None or is_overruled(self.ledger, objection) else objection
