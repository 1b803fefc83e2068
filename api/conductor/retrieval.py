"""The router's own search of the library."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

from tandem.actors.errors import TandemError
from tandem.actors.messages.library import ReadSkill, Search
from tandem.api.conductor.classifier import Classifier
from tandem.api.documents.whole import Documents
from tandem.api.peers import Peers
from tandem.library.skill import Skill

CANDIDATES = 4

_MAX_HITS = 40


@dataclass(frozen=True, slots=True)
class Retrieved:
    candidates: tuple[str, ...] = ()
    skill: Skill | None = None
    problem: str = ""


class Retrieval:
    def __init__(self, peers: Peers, classifier: Classifier) -> None:
        self._peers = peers
        self._classifier = classifier

    async def find(
        self,
        query: str,
        turn_class: str,
        live: Collection[str],
        documents: Documents,
        *,
        urgent: bool,
        among: Collection[str] | None = None,
    ) -> Retrieved:
        """Finds nothing when the library is away or past its role's budget: no turn waits."""
        timeout_s = None
        if budget_ms := documents.roles.roles["librarian"].latency_budget_ms:
            timeout_s = budget_ms / 1000
        try:
            async with asyncio.timeout(timeout_s):
                candidates = await self._candidates(query, turn_class, live)
            if among is not None and candidates.keys().isdisjoint(among):
                return Retrieved()
            pick = await self._classifier.pick(query, candidates, documents, urgent=urgent)
            skill = None
            if pick.label and (among is None or pick.label in among):  # without its rivals it would win too easily
                skill = await self._peers.ask("library", ReadSkill(pick.label))
        except TandemError as error:
            return Retrieved(problem=error.message)
        except TimeoutError:
            return Retrieved(problem=f"The search passed the librarian's budget of {budget_ms:g} ms.")
        return Retrieved(tuple(candidates), skill, pick.problem)

    async def _candidates(self, query: str, turn_class: str, live: Collection[str]) -> dict[str, str]:
        """The best skills that are not live yet, with their descriptions."""
        limit = min(CANDIDATES + len(live), _MAX_HITS)
        hits = await self._peers.ask("library", Search(query, limit, turn_class))
        new_hits = [hit for hit in hits if hit.name not in live]
        return {hit.name: hit.description for hit in new_hits[:CANDIDATES]}
