"""One turn's rules at work, in the guards' way of asking again."""

from collections.abc import Mapping, Sized
from functools import partial

from tandem.api.facts.ledger import Ledger
from tandem.api.guards.review import Report, Review
from tandem.api.guards.verdict import Objection, Proposal
from tandem.api.rules.breaches import breaches, holds_back_the_answer
from tandem.packages.rules import Rule

PREFIX = "rule:"  # before a rule's name, where it stands among guards

_MAX_CHARS_ON_THE_LOOP = 4_000  # of arguments, which are parsed for each rule


class RuleReview(Review):
    def __init__(self, ledger: Ledger, rules: Mapping[str, Rule], report: Report, notices: Sized) -> None:
        """`notices` grows when a guard within withholds something."""
        self._notices = notices
        super().__init__(ledger, {}, report)
        self._earlier_notices = len(notices)
        self._rules = rules

    async def holds_words(self) -> bool:
        return await self.ledger.settled(
            lambda: any(holds_back_the_answer(self.ledger, one) for one in self._rules.values())
        )

    async def repaired(self, proposal: Proposal, reasoning: str = "") -> Proposal:
        return proposal

    async def objections(self, proposal: Proposal) -> dict[str, Objection]:
        if len(self._notices) > self._earlier_notices and not proposal.calls:  # it waits for the user, and is not final
            return {}
        work = partial(breaches, self.ledger, self._rules, proposal)
        if sum(len(call.arguments) for call in proposal.calls) > _MAX_CHARS_ON_THE_LOOP:
            found = await self.ledger.meanings.settled(work, in_a_thread=True)
        else:
            found = await self.ledger.settled(work)
        return {PREFIX + name: objection for name, objection in found.items()}

    async def objections_to_a_cut_answer(self, proposal: Proposal) -> dict[str, Objection]:
        """Some clients complete a call that was cut, and run it."""
        return await self.objections(proposal) if proposal.calls else {}
