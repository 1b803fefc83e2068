"""Plans a turn: finds its session, asks the router, drafts the note and keeps it for replay."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.model import ModelInfo
from tandem.actors.messages.store import RenewGrant, Session
from tandem.actors.settings import Settings
from tandem.api.conductor.caller import Caller, client_of, profile_of
from tandem.api.conductor.classifier import Choice, Classifier
from tandem.api.conductor.draft import Draft, DraftContext
from tandem.api.conductor.evidence import Evidence
from tandem.api.conductor.grants import grant_digest
from tandem.api.conductor.history import History, read_history
from tandem.api.conductor.lean import Ration, is_lean
from tandem.api.conductor.librarian import Librarian
from tandem.api.conductor.moments import moments, written_page
from tandem.api.conductor.plan import ANSWER_ROOM_TOKENS, Plan
from tandem.api.conductor.plan_input import PlanInput
from tandem.api.conductor.retrieval import Retrieval
from tandem.api.conductor.sessions import Opening, Sessions, new_session
from tandem.api.documents.live import LiveDocuments
from tandem.api.documents.profiles import Client, Profile
from tandem.api.documents.router import TurnClass
from tandem.api.documents.whole import Documents
from tandem.api.journal import Journal, digest
from tandem.api.peers import Peers
from tandem.api.reading.side_requests import side_request
from tandem.api.reading.tools import abilities
from tandem.api.reading.words import users_words
from tandem.api.reasoners.reasoner import OtherModel
from tandem.packages.package import Capability, estimate_tokens

ASSUMED_CONTEXT_TOKENS = 32_768  # of a backend, when --context does not say

_EARLIER_MESSAGES_CLASSIFIED = 2


def _user_messages(request: ChatRequest, history: History) -> list[tuple[int, ChatMessage]]:
    """Each with its place in the history."""
    found = []
    for place, index in enumerate(history.indexes):
        message = request.messages[index]
        if message.role == "user":
            found.append((place, message))
    return found


def _cards(profile: Profile, client: Client | None) -> list[str]:
    """The client's pitfalls follow the first, which is the tool card."""
    cards = list(profile.cards)
    if cards and client and client.pitfalls:
        cards.insert(1, client.pitfalls)
    return cards


def _with_the_shells_reach(can: frozenset[Capability]) -> frozenset[Capability]:
    """A client that has only a shell reads and writes files through it."""
    if "shell" in can:
        return can | {"file_read", "file_write"}
    return can


def _prompt_tokens(request: ChatRequest) -> int:
    """A low estimate; if the prompt still overflows, notes are taken out again."""
    chars = len(repr(request.tools))
    for message in request.messages:
        chars += len(message.text)
        chars += sum(len(call.arguments) for call in message.tool_calls)
    return chars // 5


class Conductor:
    def __init__(
        self,
        settings: Settings,
        documents: LiveDocuments,
        peers: Peers,
        classifier: Classifier,
        journal: Journal,
        backends_parameters: Callable[[], int] = int,
    ) -> None:
        self._backends_parameters = backends_parameters
        self._settings = settings
        self._documents = documents
        self._peers = peers
        self._classifier = classifier
        self._librarian = Librarian(settings, Retrieval(peers, classifier), journal)
        self._sessions = Sessions(peers)
        self.evidence = Evidence(peers, settings.model)
        self.suspicions = self._librarian.suspicions

    async def plan(
        self,
        request: ChatRequest,
        caller: Caller,
        *,
        keep: bool = True,
        context_tokens: int | None = None,
        other: OtherModel | None = None,
        documents: Documents | None = None,
    ) -> Plan:
        """With `keep` false, nothing is stored or journaled. `context_tokens` is a backend's, or another model's."""
        documents = documents or self._documents.current
        # Whatever `tool_choice` says this turn, or a session would change its profile.
        can = abilities(request.tools)
        client = client_of(caller, request, documents.profiles)
        name = profile_of(caller, client, bool(request.tools), can, documents.profiles)
        profile = documents.profiles.profiles.get(name)
        if request.is_plain_text:
            return Plan(client=client, profile="raw")
        plan = Plan(client=client, profile=name, can=can, side_request=side_request(request))
        # One that goes on from a chat gets no note either, but needs the earlier ones to find the chat cached.
        is_opening = not any(message.role == "assistant" for message in request.messages)
        stands_alone = plan.side_request and is_opening
        if profile is None or not profile.notes or stands_alone or caller.mode == "raw":
            return plan

        plan = replace(plan, shadow=profile.shadow or caller.mode == "shadow")
        if plan.shadow:
            name += "/shadow"  # its notes were never sent, so no guided session may replay them
        history = read_history(request.messages, name + caller.account)
        if not history.chain:
            return plan

        spoken = _user_messages(request, history)
        last_spoken = spoken[-1][0] if spoken else -1
        latest = spoken[-1 - _EARLIER_MESSAGES_CLASSIFIED :]
        fingerprint = self._fingerprint(request, caller, plan)
        found = None
        if not is_opening and caller.mode != "fresh":
            found = await self._sessions.find(history.chain, fingerprint, last_spoken, plan.fallbacks)
        saved_at, session = found or (-1, new_session(caller.account))
        if keep and last_spoken > saved_at and not plan.side_request:
            session = self._sessions.branch(session, history.chain)
        turn = PlanInput(
            request=request,
            caller=caller,
            documents=documents,
            profile=profile,
            history=history,
            session=session,
            fingerprint=fingerprint,
            is_planned=saved_at == len(history.chain) - 1,
            has_new_words=last_spoken > saved_at,
            words=tuple(users_words(message.text) for _, message in latest),
            keep=keep,
            ration=await self.ration(other, has_tools=bool(request.tools)),
            context_tokens=context_tokens or self._context_tokens(),
            is_opening=is_opening,
            fallbacks=plan.fallbacks,
        )
        return await self._plan_in_session(turn, plan)

    async def answered(self, opening: Opening, answer: ChatMessage) -> None:
        await self._sessions.bind(opening, answer)

    def library_mode(self, profile: Profile, documents: Documents) -> str:
        return self._librarian.mode(profile, documents)

    def retrieves_own_skills(self, documents: Documents) -> bool:
        return self._librarian.retrieves_unasked(documents)

    def bounded_label(self, package: str) -> str:
        """A user's folders may hold thousands of skills, too many for a metric."""
        if package in self._documents.current.packages.packages:
            return package
        return "skill"

    async def ration(self, other: OtherModel | None = None, *, has_tools: bool = False) -> Ration:
        guidance = self._settings.guidance
        if other:  # only the served model has been measured
            guidance = other.guidance or guidance
            return Ration(guidance, is_lean(guidance, other.parameters), {}, other.parameters, other.coaching)
        model = self._local_model()
        parameters = model.parameters if model else self._backends_parameters()
        verdicts = await self.evidence.verdicts(has_tools=has_tools)
        own = self._settings.served_options
        guidance = own.guidance or guidance
        return Ration(guidance, is_lean(guidance, parameters), verdicts, parameters, own.coaching)

    def _fingerprint(self, request: ChatRequest, caller: Caller, plan: Plan) -> str:
        """What a note's text depends on, beside the history."""
        has_key = bool(self._settings.api_key)
        tool_names = [tool.name for tool in request.tools]
        return digest(repr([caller.origin, has_key, plan.client, sorted(plan.can), tool_names]))

    async def _plan_in_session(self, turn: PlanInput, plan: Plan) -> Plan:
        session = turn.session
        plan = replace(plan, session=session.id, tool_turn=turn.last_role == "tool")
        if turn.is_planned or plan.side_request:
            plan = replace(plan, choice=Choice(decided_by="session"))
        else:
            plan, session = await self._advance(turn, plan)
            changed = turn.has_new_words or session != turn.session
            if changed and turn.keep and turn.caller.mode != "fresh":
                key = turn.history.chain[-1]
                if turn.is_opening:
                    opening = Opening(key, turn.fingerprint, session)
                    plan = replace(plan, opening=opening)
                    await self._sessions.open(opening, turn.fallbacks)
                else:
                    session = await self._sessions.save(key, turn.fingerprint, session, turn.fallbacks)
        if turn.keep:
            await self._renew_grant(session)
        return self._settled(plan, session, turn)

    async def _renew_grant(self, session: Session) -> None:
        if self._settings.api_key and session.notes:
            key = self._settings.api_key.get_secret_value()
            with contextlib.suppress(RetryLaterError):
                await self._peers.ask("store", RenewGrant(grant_digest(key, session.grant)))

    def _settled(self, plan: Plan, session: Session, turn: PlanInput) -> Plan:
        """The stored session has the last word: the same history may have been planned first."""
        note = dict(session.notes).get(turn.last_place, "")
        policy = plan.policy
        if turn_class := turn.turn_class(session.turn_class):
            policy = turn_class.policy
        return replace(
            plan,
            turn_class=session.turn_class,
            policy=policy,
            packages=session.latest_packages if note else (),
            live=session.live,
            note=note,
            notes=tuple((turn.history.indexes[place], text) for place, text in session.notes),
        )

    async def _advance(self, turn: PlanInput, plan: Plan) -> tuple[Plan, Session]:
        session = turn.session
        choice = await self._choose_class(turn)
        name = choice.label or turn.profile.default_class
        turn_class = turn.turn_class(name)
        # If the client has begun the answer, there is no tail to write at.
        if turn_class is None or turn.last_role == "assistant":
            return replace(plan, choice=choice), session

        draft = Draft(self._draft_context(turn, plan))
        if turn.has_new_words:
            draft.enter_class(turn_class, is_new=name != session.turn_class)
            await self._pick_package(turn, turn_class, choice, draft)
            if turn_class.policy.coding and turn.request.tools:
                client = turn.documents.profiles.clients.get(plan.client)
                for card in _cards(turn.profile, client):
                    draft.add(card)
        draft.meet_the_moment()
        catalog = self._documents.catalog
        await self._librarian.retrieve(turn, name, draft, catalog.own if catalog else frozenset())

        session = replace(session, turn_class=name)
        if note := draft.note:
            notes = (*session.notes, (turn.last_place, note))
            session = replace(session, live=draft.live, notes=notes, latest_packages=draft.packages)
        return replace(plan, choice=choice, left_out=draft.left_out), session

    async def _pick_package(self, turn: PlanInput, turn_class: TurnClass, choice: Choice, draft: Draft) -> None:
        candidates = draft.candidates(turn_class)
        pick = Choice(problem=choice.problem)
        if not choice.is_unanswered:  # or the turn would wait for the same stages again
            pick = await self._classifier.pick(turn.words[-1], candidates, turn.documents)
        reason = "the package question did not pick it"
        if pick.problem and candidates:
            turn.fallbacks["router"] = pick.problem
            reason = "the package question got no answer"
        for name in candidates:
            if name != pick.label:
                draft.left_out[name] = reason
        if pick.label:
            draft.add(pick.label)

    async def _choose_class(self, turn: PlanInput) -> Choice:
        ongoing = None
        # A history begun elsewhere, or compacted, has its class in its earlier messages.
        messages = turn.words
        if turn.session.turn_class in turn.documents.router.classes:
            ongoing = turn.session.turn_class
            messages = turn.words[-1:]

        choice = Choice()
        if turn.has_new_words:
            asker = turn.session.id
            for words in filter(None, messages):
                choice = await self._classifier.classify(words, ongoing, turn.documents, asker)
                ongoing = choice.label or ongoing
                if choice.is_unanswered:
                    break
        if choice.label:
            return choice
        if choice.problem:
            turn.fallbacks["router"] = choice.problem
        decided_by = "session" if ongoing else "default"
        return replace(choice, label=ongoing, decided_by=decided_by)

    def _draft_context(self, turn: PlanInput, plan: Plan) -> DraftContext:
        url = turn.caller.origin
        if self._settings.api_key or turn.caller.account:
            url += f"/s/{turn.session.grant}"
        return DraftContext(
            documents=turn.documents,
            skills=self._documents.skills,
            tools=turn.request.tools,
            can=_with_the_shells_reach(plan.can),
            url=url,
            live=turn.session.live,
            room_tokens=self._room_tokens(turn),
            ration=turn.ration,
            moments=moments(turn.request),
            page=written_page(turn.request) or "",
        )

    def _local_model(self) -> ModelInfo | None:
        models = (self._peers[name].model for name in self._settings.reasoner_names)
        return next(filter(None, models), None)

    def _context_tokens(self) -> int | None:
        if model := self._local_model():
            return model.context_tokens
        return self._settings.context

    def _room_tokens(self, turn: PlanInput) -> int:
        """What is left for this turn's note."""
        context = turn.context_tokens
        budget = int((context or ASSUMED_CONTEXT_TOKENS) * turn.documents.router.note_share)
        if context:
            budget = min(budget, context - _prompt_tokens(turn.request) - ANSWER_ROOM_TOKENS)
        spent = sum(estimate_tokens(text) for _, text in turn.session.notes)
        return budget - spent
