"""Decides when a turn searches the library, and whether what it finds goes into the note."""

from cachetools import LRUCache

from tandem.actors.actor import in_background
from tandem.actors.settings import Settings
from tandem.api.conductor.draft import Draft
from tandem.api.conductor.plan_input import PlanInput
from tandem.api.conductor.retrieval import Retrieval
from tandem.api.documents.profiles import Profile
from tandem.api.documents.whole import Documents
from tandem.api.facts.runs import trouble
from tandem.api.journal import Journal, digest

_MAX_SHADOW_SEARCHES = 16


class Librarian:
    def __init__(self, settings: Settings, retrieval: Retrieval, journal: Journal) -> None:
        self._settings = settings
        self._retrieval = retrieval
        self._journal = journal
        self._shadow_searches = 0
        # Sessions that a helper role has found to be going badly.
        self.suspicions: LRUCache[str, str] = LRUCache(256)

    def mode(self, profile: Profile, documents: Documents) -> str:
        mode = self._settings.library or profile.library
        role_mode = documents.roles.mode("librarian")
        if role_mode == "on" or mode == "off":
            return mode
        return role_mode

    def _search_cause(self, turn: PlanInput) -> tuple[str, str] | None:
        """The reason to search the library on this turn, and the query."""
        latest_words = turn.words[-1]
        if turn.has_new_words:
            return "message", latest_words
        suspicion = None
        if turn.keep:
            suspicion = self.suspicions.pop(turn.session.id, None)
        if found := trouble(turn.request):
            return found
        if suspicion:
            return suspicion, latest_words
        return None

    def _may_retrieve_unasked(self, turn: PlanInput) -> bool:
        is_allowed = self._settings.library is None and turn.documents.roles.mode("librarian") == "on"
        return is_allowed and turn.ration.lean and bool(turn.ration.helpful)

    async def retrieve(self, turn: PlanInput, turn_class: str, draft: Draft) -> None:
        mode = self.mode(turn.profile, turn.documents)
        # Lean guidance retrieves unasked, but then takes only a skill that has been shown to help.
        is_unasked = mode != "on" and self._may_retrieve_unasked(turn)
        if is_unasked:
            mode = "on"
        if mode == "off" or not turn.words:
            return
        cause = self._search_cause(turn)
        if cause is None:
            return
        reason, query = cause

        async def search() -> None:
            retrieved = await self._retrieval.find(
                query=query,
                turn_class=turn_class,
                live=draft.live,
                documents=turn.documents,
                urgent=mode == "on",
                among=turn.ration.helpful if is_unasked else None,
            )
            if retrieved.problem and mode == "on":
                turn.fallbacks["library"] = retrieved.problem
            if retrieved.skill and mode == "on":
                draft.add_skill(retrieved.skill, rationed=is_unasked)
            if turn.keep:
                self._journal.write(
                    "retrieval",
                    session=turn.session.id,
                    mode=mode,
                    reason=reason,
                    query_hash=digest(query),
                    query_chars=len(query),
                    candidates=retrieved.candidates,
                    pick=retrieved.skill.name if retrieved.skill else None,
                )

        if mode == "on":
            await search()
        elif turn.keep and self._shadow_searches < _MAX_SHADOW_SEARCHES:
            self._shadow_searches += 1
            in_background(search()).add_done_callback(self._shadow_search_ended)

    def _shadow_search_ended(self, _: object) -> None:
        self._shadow_searches -= 1
