"""Decides when a turn searches the library, and whether what it finds goes into the note."""

from collections.abc import Set
from functools import partial

from cachetools import LRUCache

from tandem.actors.actor import in_background
from tandem.actors.settings import Settings
from tandem.api.conductor.draft import Draft
from tandem.api.conductor.plan_input import PlanInput
from tandem.api.conductor.retrieval import Retrieval, Retrieved
from tandem.api.conductor.trouble import trouble
from tandem.api.documents.profiles import Profile
from tandem.api.documents.whole import Documents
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

    def retrieves_unasked(self, documents: Documents) -> bool:
        """Whatever the profile says: the user's own skills, and under lean guidance those shown to help."""
        return self._settings.library is None and documents.roles.mode("librarian") == "on"

    async def retrieve(self, turn: PlanInput, turn_class: str, draft: Draft, own_skills: Set[str]) -> None:
        mode = self.mode(turn.profile, turn.documents)
        unasked: set[str] = set()
        if mode != "on" and self.retrieves_unasked(turn.documents):
            unasked = {*own_skills, *(turn.ration.helpful if turn.ration.lean else ())}
        if (mode == "off" and not unasked) or not turn.words or (cause := self._search_cause(turn)) is None:
            return
        find = partial(self._retrieval.find, cause[1], turn_class, draft.live, turn.documents)
        if mode == "on" or unasked:
            retrieved = await find(urgent=True, among=unasked or None)
            if retrieved.problem:
                turn.fallbacks["library"] = retrieved.problem
            if skill := retrieved.skill:
                draft.add_skill(skill, rationed=bool(unasked) and skill.name not in own_skills)
            if mode == "on" or skill:
                is_given = bool(skill and skill.name in draft.packages)
                self._record(turn, "on", cause, retrieved, is_given=is_given)
                return

        async def in_shadow() -> None:
            self._record(turn, "shadow", cause, await find(urgent=False), is_given=False)

        if mode == "shadow" and turn.keep and self._shadow_searches < _MAX_SHADOW_SEARCHES:
            self._shadow_searches += 1
            in_background(in_shadow()).add_done_callback(self._shadow_search_ended)

    def _record(self, turn: PlanInput, mode: str, cause: tuple[str, str], found: Retrieved, *, is_given: bool) -> None:
        reason, query = cause
        if turn.keep:
            self._journal.write(
                "retrieval",
                session=turn.session.id,
                mode=mode,
                reason=reason,
                query_hash=digest(query),
                query_chars=len(query),
                candidates=found.candidates,
                pick=found.skill.name if found.skill else None,
                given=is_given and not turn.profile.shadow and turn.caller.mode != "shadow",
            )

    def _shadow_search_ended(self, _: object) -> None:
        self._shadow_searches -= 1
