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


class Retrieval:
    def __init__(self, peers: Peers, classifier: Classifier) -> None:
        self._peers, self._classifier = peers, classifier

    async def find(
        self, query: str, turn_class: str, live: Collection[str], documents: Documents, *, urgent: bool
    ) -> Retrieved:
        """Finds nothing when the library is away or past its role's budget: a turn never waits for it."""
        budget_ms = documents.roles.roles["librarian"].latency_budget_ms
        try:
            async with asyncio.timeout(budget_ms and budget_ms / 1000):
                hits = await self._peers.ask(
                    "library", Search(query, min(CANDIDATES + len(live), _MAX_HITS), turn_class)
                )
            candidates = {
                hit.name: hit.description for hit in [hit for hit in hits if hit.name not in live][:CANDIDATES]
            }
            pick = (await self._classifier.pick(query, candidates, documents, urgent=urgent)).label
            return Retrieved(tuple(candidates), await self._peers.ask("library", ReadSkill(pick)) if pick else None)
        except (TandemError, TimeoutError):
            return Retrieved()
