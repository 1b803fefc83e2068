"""The stage that gathers a turn's checks, and shows each answer to them before the client."""

from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import partial

from tandem.actors.chat.request import ChatRequest
from tandem.actors.settings import Coaching
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.chat.verdicts import Verdicts
from tandem.api.checks.check import Check
from tandem.api.checks.eligibility import checks_for, coaching_level
from tandem.api.checks.pending import Kept, Pending, new_store
from tandem.api.checks.review import ClientsView, Review
from tandem.api.checks.rules.judging import check_of
from tandem.api.checks.switches import guard_modes, guarding_profile
from tandem.api.checks.turn import CheckedTurn
from tandem.api.conductor.caller import UNKNOWN, profile_of
from tandem.api.conductor.conductor import Conductor
from tandem.api.deciding.reading import Reading
from tandem.api.documents.live import LiveDocuments
from tandem.api.documents.profiles import GuardMode, Profiles
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.side_requests import side_request
from tandem.api.reading.tools import abilities
from tandem.api.reasoners.reasoner import Events
from tandem.packages.rules import ANSWER
from tandem.packages.workforce.profile import WorkerProfile


def _own_profile(turn: Turn, profiles: Profiles) -> str:
    """The one that it would have without its headers, so that no header takes a rule or an effect away."""
    if turn.worker_id or turn.plan is None:
        return "worker"
    caller, tools = replace(turn.caller, headers={}), turn.request.tools
    return profile_of(caller, turn.plan.client or UNKNOWN, bool(tools), abilities(tools), profiles)


@dataclass(frozen=True, slots=True)
class CheckAnswer:
    coaching: Coaching
    documents: LiveDocuments
    roster: Mapping[str, WorkerProfile]
    conductor: Conductor
    reading: Reading
    verdicts: Verdicts
    asked_about: Kept = field(default_factory=new_store)

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        profiles = (turn.documents or self.documents.current).profiles
        modes = guard_modes(request, turn.caller, turn.plan.profile if turn.plan else "", profiles)
        rules = self._rules(turn, profiles) if request.tools else []
        return self._run(turn, request, rest, profiles, modes, rules) if modes or rules else rest(turn, request)

    def _rules(self, turn: Turn, profiles: Profiles) -> list[Check]:
        worker = self.roster.get(turn.worker_id or "")
        rules = dict(worker.rules) if worker else {}
        if profiles.call_rules:
            names = {turn.model, _own_profile(turn, profiles), turn.plan.profile if turn.plan else ""}
            rules |= {name: one for name, one in profiles.call_rules.items() if names & {*(one.applies_to or names)}}
        is_a_summary = rules and side_request(turn.request)
        return [check_of(name, rule) for name, rule in rules.items() if not (is_a_summary and rule.before == ANSWER)]

    async def _run(
        self,
        turn: Turn,
        request: ChatRequest,
        rest: Rest,
        profiles: Profiles,
        modes: dict[str, GuardMode],
        rules: list[Check],
    ) -> Events:
        ration = await self.conductor.ration(turn.reasoner.other if turn.reasoner else None)
        is_steered = bool(turn.reasoner and turn.reasoner.is_steered)
        level = coaching_level(self.coaching, turn.caller, ration)

        effects = guarding_profile(turn.plan.profile if turn.plan else "", profiles).effects
        effects = effects | guarding_profile(_own_profile(turn, profiles), profiles).effects
        if worker := self.roster.get(turn.worker_id or ""):
            effects |= worker.effects
        meanings, view = self.reading.for_a_turn(), None
        if fitting := turn.fitting:
            view = ClientsView(Ledger(fitting.sent, effects, meanings), fitting.sendable)
            stands_for = fitting.bridge.stands_for
            effects = effects | {shown: effects[own] for shown, own in stands_for.items() if own in effects}

        ledger = Ledger(request, effects, meanings)
        pending = Pending(self.asked_about, turn.caller.id)
        ledger.put_off = pending.put_off(ledger)
        checks = await checks_for(ledger, modes, level, is_steered=is_steered, was_led=pending.was_led(ledger))
        in_shadow = [name for name, mode in modes.items() if mode == "shadow"]
        report = partial(self.verdicts.report, turn)
        review = Review(ledger, checks + rules, report, in_shadow, view, level)
        checked = CheckedTurn(review, partial(rest, turn), turn.notices.append, is_steered, pending)
        async with aclosing(checked.events()) as events:
            async for batch in events:
                yield batch
