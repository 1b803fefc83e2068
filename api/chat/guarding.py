"""The stage that coaches a model that needs it, and shows each answer to the guards before the client."""

from contextlib import aclosing
from dataclasses import dataclass
from functools import partial

from tandem.actors.chat.request import ChatRequest
from tandem.actors.settings import Coaching
from tandem.api.chat.guarded_turn import GuardedTurn
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.chat.verdicts import Verdicts
from tandem.api.coaching.checks import CHECKS
from tandem.api.coaching.coach import Coach
from tandem.api.coaching.eligibility import is_coached
from tandem.api.conductor.conductor import Conductor
from tandem.api.deciding.reading import Reading
from tandem.api.documents.guards import GuardMode
from tandem.api.documents.live import LiveDocuments
from tandem.api.facts.ledger import Ledger
from tandem.api.guards.modes import guard_modes, guarding_profile
from tandem.api.guards.registry import GUARDS
from tandem.api.guards.review import Review
from tandem.api.reasoners.reasoner import Events


@dataclass(frozen=True, slots=True)
class GuardAnswer:
    coaching: Coaching
    documents: LiveDocuments
    conductor: Conductor
    reading: Reading
    verdicts: Verdicts

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        profile = turn.plan.profile if turn.plan else ""
        modes = guard_modes(request, turn.caller, profile, (turn.documents or self.documents.current).profiles)
        if not modes:
            return rest(turn, request)
        return self._run(turn, request, rest, profile, modes)

    async def _run(
        self, turn: Turn, request: ChatRequest, rest: Rest, profile: str, modes: dict[str, GuardMode]
    ) -> Events:
        ration = await self.conductor.ration(turn.reasoner.other if turn.reasoner else None)
        coached = is_coached(self.coaching, turn.caller, ration)
        effects = guarding_profile(profile, (turn.documents or self.documents.current).profiles).effects
        effects = effects | turn.effects
        effects = effects | {shown: effects[own] for shown, own in turn.stands_for.items() if own in effects}
        ledger = Ledger(request, effects, self.reading.for_a_turn())
        review = Review(ledger, modes, partial(self.verdicts.report, turn), GUARDS | CHECKS if coached else GUARDS)
        is_steered = bool(turn.reasoner and turn.reasoner.is_steered)
        coach = Coach(review) if coached else None
        guarded = GuardedTurn(review, partial(rest, turn), turn.notices.append, coach, is_steered=is_steered)
        async with aclosing(guarded.events()) as batches:
            async for batch in batches:
                yield batch
