"""The stage that holds an answer to the owner's rules. It sees the calls as they would run, after all mending."""

from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from tandem.actors.chat.request import ChatRequest
from tandem.api.chat.guarded_turn import GuardedTurn
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.chat.verdicts import Verdicts
from tandem.api.conductor.caller import UNKNOWN, profile_of
from tandem.api.deciding.reading import Reading
from tandem.api.documents.live import LiveDocuments
from tandem.api.documents.profiles import Profiles
from tandem.api.facts.abilities import abilities
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.words import side_request
from tandem.api.guards.modes import guarding_profile
from tandem.api.reasoners.reasoner import Events
from tandem.api.rules.review import RuleReview
from tandem.packages.rules import ANSWER, Rule
from tandem.packages.workforce.profile import WorkerProfile


def _profiles_of(turn: Turn, request: ChatRequest, profiles: Profiles) -> list[str]:
    """With the one that it would have without its headers, so that no header takes a rule away."""
    if turn.worker_id or turn.plan is None:
        return ["worker"]
    caller = replace(turn.caller, headers={})
    own = profile_of(caller, turn.plan.client or UNKNOWN, bool(request.tools), abilities(request.tools), profiles)
    return [turn.plan.profile, own]


@dataclass(frozen=True, slots=True)
class EnforceRules:
    documents: LiveDocuments
    roster: Mapping[str, WorkerProfile]
    reading: Reading
    verdicts: Verdicts

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        profiles = (turn.documents or self.documents.current).profiles
        rules: dict[str, Rule] = {}
        if worker := self.roster.get(turn.worker_id or ""):
            rules |= worker.rules
            turn.effects = dict(worker.effects)
        if not request.tools or not (rules or profiles.call_rules):
            return rest(turn, request)
        names = _profiles_of(turn, request, profiles)
        for name, rule in profiles.call_rules.items():
            if not rule.applies_to or {turn.model, *names}.intersection(rule.applies_to):
                rules[name] = rule
        if side_request(request):  # a summary is no final answer
            rules = {name: rule for name, rule in rules.items() if rule.before != ANSWER}
        effects = guarding_profile(names[-1], profiles).effects | turn.effects
        ledger = Ledger(request, effects, self.reading.for_a_turn())
        review = RuleReview(ledger, rules, partial(self.verdicts.report, turn), turn.notices)
        return self._run(turn, rest, review) if rules else rest(turn, request)

    async def _run(self, turn: Turn, rest: Rest, review: RuleReview) -> Events:
        holds_words = await review.holds_words()
        ruled = GuardedTurn(review, partial(rest, turn), turn.notices.append, None, False, holds_words)
        async with aclosing(ruled.events()) as batches:
            async for batch in batches:
                yield batch
