"""Plans a turn: finds its session, asks the router's questions, drafts the note and keeps it for replay."""

import contextlib
from dataclasses import dataclass, replace

from tandem.actors.actor import in_background
from tandem.actors.chat import ChatRequest
from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.store import RenewGrant, Session
from tandem.actors.settings import Settings
from tandem.api.conductor.abilities import abilities
from tandem.api.conductor.caller import Caller, client_of, profile_of
from tandem.api.conductor.classifier import Choice, Classifier
from tandem.api.conductor.draft import Draft, DraftContext
from tandem.api.conductor.grants import grant_digest, new_grant
from tandem.api.conductor.history import History, read_history
from tandem.api.conductor.outcome import trouble
from tandem.api.conductor.plan import ANSWER_ROOM_TOKENS, Plan
from tandem.api.conductor.retrieval import Retrieval
from tandem.api.conductor.sessions import Sessions
from tandem.api.conductor.words import side_request, users_words
from tandem.api.documents.live import LiveDocuments
from tandem.api.documents.profiles import Profile
from tandem.api.documents.whole import Documents
from tandem.api.journal import Journal, digest
from tandem.api.peers import Peers
from tandem.api.recent import Recent
from tandem.packages.package import estimate_tokens

ASSUMED_CONTEXT_TOKENS = 32_768  # of a backend, when --context does not say

_EARLIER_MESSAGES_CLASSIFIED = 2
_MAX_SHADOW_SEARCHES = 16


@dataclass(frozen=True, slots=True)
class _PlanInput:
    request: ChatRequest
    caller: Caller
    documents: Documents
    profile: Profile
    history: History
    session: Session
    has_new_words: bool  # the user has spoken since the session was last saved
    words: tuple[str, ...]  # the user's latest few messages, oldest first
    keep: bool


class Conductor:
    def __init__(
        self, settings: Settings, documents: LiveDocuments, peers: Peers, classifier: Classifier, journal: Journal
    ) -> None:
        self._settings, self._documents, self._peers = settings, documents, peers
        self._classifier, self._journal = classifier, journal
        self._retrieval = Retrieval(peers, classifier)
        self._sessions = Sessions(peers)
        self._shadow_searches = 0
        self.suspicions: Recent[str, str] = Recent(256)  # sessions that a helper role has found to be going badly

    async def plan(self, request: ChatRequest, caller: Caller, *, keep: bool = True) -> Plan:
        """With `keep` false, nothing is stored or journaled."""
        documents = self._documents.current
        can = abilities(request.tools)  # whatever `tool_choice` says this turn, or a session would change its profile
        client = client_of(caller, request, documents.profiles)
        name = profile_of(caller, client, bool(request.tools), can, documents.profiles)
        profile = documents.profiles.profiles.get(name)
        plan = Plan(client, name, can, side_request(request))
        if profile is None or not profile.notes or plan.side_request or caller.mode == "raw":
            return plan
        plan = replace(plan, shadow=profile.shadow or caller.mode == "shadow")
        # A shadow's notes were never sent, so they must not be replayed into a guided session.
        history = read_history(request.messages, f"{name}/shadow" if plan.shadow else name)
        if not history.chain:
            return plan
        # What a note's text depends on, beside the history.
        fingerprint = digest(
            repr([caller.origin, bool(self._settings.api_key), client, sorted(can), [t.name for t in request.tools]])
        )
        spoken = [(n, index) for n, index in enumerate(history.indexes) if request.messages[index].role == "user"]
        last_spoken = spoken[-1][0] if spoken else -1
        found = None if caller.mode == "fresh" else await self._sessions.find(history.chain, fingerprint, last_spoken)
        place, session = found or (-1, Session(history.chain[0][:12], grant=new_grant()))
        words = tuple(
            users_words(request.messages[index].text) for _, index in spoken[-1 - _EARLIER_MESSAGES_CLASSIFIED :]
        )
        has_new_words = last_spoken > place
        turn = _PlanInput(request, caller, documents, profile, history, session, has_new_words, words, keep)
        plan = replace(plan, session=session.id, tool_turn=request.messages[history.indexes[-1]].role == "tool")
        if place == len(history.chain) - 1:
            plan = replace(plan, choice=Choice(decided_by="session"))
        else:
            plan, session = await self._advance(turn, plan)
            if keep and caller.mode != "fresh" and (has_new_words or session != turn.session):
                session = await self._sessions.save(history.chain[-1], fingerprint, session)
        if keep and self._settings.api_key and session.notes:
            with contextlib.suppress(RetryLaterError):
                key = self._settings.api_key.get_secret_value()
                await self._peers.ask("store", RenewGrant(grant_digest(key, session.grant)))
        return self._settled(plan, session, turn)

    def library_mode(self, profile: Profile, documents: Documents) -> str:
        mode, role = self._settings.library or profile.library, documents.roles.mode("librarian")
        return mode if role == "on" or mode == "off" else role

    def bounded_label(self, package: str) -> str:
        """A user's folders may hold thousands of skills, too many for a metric."""
        return package if package in self._documents.current.packages.packages else "skill"

    def _settled(self, plan: Plan, session: Session, turn: _PlanInput) -> Plan:
        """The stored session has the last word: an identical history may have been planned first."""
        note = dict(session.notes).get(len(turn.history.chain) - 1, "")
        turn_class = turn.documents.router.classes.get(session.turn_class)
        return replace(
            plan,
            turn_class=session.turn_class,
            policy=turn_class.policy if turn_class else plan.policy,
            packages=session.latest_packages if note else (),
            live=session.live,
            note=note,
            notes=tuple((turn.history.indexes[place], text) for place, text in session.notes),
        )

    async def _advance(self, turn: _PlanInput, plan: Plan) -> tuple[Plan, Session]:
        session, documents = turn.session, turn.documents
        choice = await self._choose_class(turn)
        name = choice.label or turn.profile.default_class
        turn_class = documents.router.classes.get(name)
        if turn_class is None or turn.request.messages[turn.history.indexes[-1]].role == "assistant":
            return replace(
                plan, choice=choice
            ), session  # the client has begun the answer: there is no tail to write at
        draft = Draft(self._draft_context(turn, plan))
        if turn.has_new_words:
            draft.enter_class(turn_class, is_new=name != session.turn_class)
            candidates = draft.candidates(turn_class)
            pick = await self._classifier.pick(turn.words[-1], candidates, documents)
            draft.left_out |= {
                other: "the package question did not pick it" for other in candidates if other != pick.label
            }
            if pick.label:
                draft.add(pick.label)
            if turn_class.policy.coding and turn.request.tools:
                client = documents.profiles.clients.get(plan.client)
                cards = turn.profile.cards
                for card in filter(None, [*cards[:1], client and cards and client.pitfalls, *cards[1:]]):
                    draft.add(str(card))
        await self._retrieve(turn, name, draft)
        session = replace(session, turn_class=name)
        if note := draft.note:
            notes = (*session.notes, (len(turn.history.chain) - 1, note))
            session = replace(session, live=draft.live, notes=notes, latest_packages=draft.packages)
        return replace(plan, choice=choice, left_out=draft.left_out), session

    async def _choose_class(self, turn: _PlanInput) -> Choice:
        ongoing = turn.session.turn_class if turn.session.turn_class in turn.documents.router.classes else None
        if not turn.has_new_words:
            return Choice(ongoing, decided_by="session" if ongoing else "default")
        choice = Choice()
        # A history that was begun elsewhere, or compacted, has its class in its earlier messages.
        for words in turn.words[-1:] if ongoing else turn.words:
            choice = await self._classifier.classify(words, ongoing, turn.documents, turn.session.id)
            ongoing = choice.label or ongoing
        return (
            choice if choice.label else replace(choice, label=ongoing, decided_by="session" if ongoing else "default")
        )

    def _draft_context(self, turn: _PlanInput, plan: Plan) -> DraftContext:
        model = next((m for name in self._settings.reasoner_names if (m := self._peers[name].model)), None)
        context = model.context_tokens if model else self._settings.context
        spent = sum(estimate_tokens(text) for _, text in turn.session.notes)
        room = int((context or ASSUMED_CONTEXT_TOKENS) * turn.documents.router.note_share) - spent
        if context:  # a low estimate; if the prompt still overflows, notes are taken out again
            texts = (m.text + "".join(call.arguments for call in m.tool_calls) for m in turn.request.messages)
            written = (sum(map(len, texts)) + len(repr(turn.request.tools))) // 5
            room = min(room, context - written - spent - ANSWER_ROOM_TOKENS)
        url = turn.caller.origin + f"/s/{turn.session.grant}" * bool(self._settings.api_key)
        skills = self._documents.catalog.sources if self._documents.catalog else {}
        return DraftContext(turn.documents, skills, turn.request.tools, plan.can, url, turn.session.live, room)

    async def _retrieve(self, turn: _PlanInput, turn_class: str, draft: Draft) -> None:
        mode = self.library_mode(turn.profile, turn.documents)
        if mode == "off" or not turn.words:
            return
        reason, query = "message", turn.words[-1]
        if not turn.has_new_words:
            suspicion = self.suspicions.pop(turn.session.id, None) if turn.keep else None
            found = trouble(turn.request) or (suspicion and (suspicion, ""))
            if not found:
                return
            reason, query = found[0], found[1] or query

        async def search() -> None:
            retrieved = await self._retrieval.find(query, turn_class, draft.live, turn.documents, urgent=mode == "on")
            if retrieved.skill and mode == "on":
                draft.add_skill(retrieved.skill)
            if turn.keep:
                self._journal.write(
                    "retrieval",
                    session=turn.session.id,
                    mode=mode,
                    reason=reason,
                    query_hash=digest(query),
                    query_chars=len(query),
                    candidates=retrieved.candidates,
                    pick=retrieved.skill and retrieved.skill.name,
                )

        if mode == "on":
            await search()
        elif turn.keep and self._shadow_searches < _MAX_SHADOW_SEARCHES:
            self._shadow_searches += 1
            in_background(search()).add_done_callback(self._shadow_search_ended)

    def _shadow_search_ended(self, _: object) -> None:
        self._shadow_searches -= 1
