"""Asks a question in a role, and holds it to the role's contract: its kind, window, budget and fallback."""

import asyncio
import time
from collections.abc import Hashable
from dataclasses import dataclass, replace

from cachetools import LRUCache

from tandem.actors.errors import (
    BusyError,
    ContextLengthError,
    LoadingError,
    RefusedError,
    RetryLaterError,
    UnprocessableError,
)
from tandem.actors.messages.decider import Answers, Job, Question, Text, as_string
from tandem.actors.messages.residency import Used
from tandem.api.deciding.deciders import DeciderHandle, Deciders
from tandem.api.documents.live import LiveDocuments
from tandem.api.documents.roles import Role
from tandem.api.metrics import Metrics
from tandem.api.peers import Peers

_MAX_BUDGET_MS = 60_000
_GAP = "\n…\n"


class SkippedError(BusyError):
    """The role's fallback says to give up the whole task, not only this question."""


@dataclass(frozen=True, slots=True)
class Inquiry:
    texts: tuple[Text, ...]
    questions: tuple[Question, ...]
    model: str | None = None  # None: the role's
    budget_ms: float | None = None  # None: the role's
    urgent: bool = False
    clip: bool = True
    asker: str = ""  # a stale answer goes only to the session that got it fresh
    embed: bool = False
    actor: str = ""  # of a model on this machine that the caller holds loaded, in place of a decider


@dataclass(frozen=True, slots=True)
class Verdict:
    answers: Answers
    model: str
    read_chars: int
    stale: bool = False
    clipped: bool = False  # a text was shortened before the decider got it


def head_and_tail(text: str, chars: int) -> str:
    """A quarter from the head and the rest from the tail, where a log has its result."""
    if len(text) <= chars:
        return text
    head = chars // 4
    tail = chars - head - len(_GAP)
    return text[:head] + _GAP + text[len(text) - tail :]


class Asking:
    def __init__(self, deciders: Deciders, documents: LiveDocuments, peers: Peers, metrics: Metrics) -> None:
        self._deciders = deciders
        self._documents = documents
        self._peers = peers
        self._metrics = metrics
        self._latest: LRUCache[Hashable, Verdict] = LRUCache(1024)

    async def ask(self, role_name: str, inquiry: Inquiry, kind: str = "decider") -> Verdict:
        """Raises RetryLaterError when the role and its fallbacks have no answer."""
        role = self._documents.current.roles.roles.get(role_name)
        if role is None or role.kind != kind or role.mode == "off":
            raise RefusedError(f"The roles document has no {kind} `{role_name}` that is switched on.")
        key = (role_name, inquiry.asker, len(inquiry.texts), inquiry.questions)
        try:
            verdict = await self._within_budget(role_name, role, inquiry)
        except RetryLaterError as error:
            if inquiry.embed:  # no other model's vectors can stand in
                raise
            if role.next_role:
                inquiry = replace(inquiry, model=None, budget_ms=None)
                return await self.ask(role.next_role, inquiry, kind)
            if role.fallback == "stale" and key in self._latest:
                return replace(self._latest[key], stale=True)
            if role.fallback == "skip":
                raise SkippedError(error.message) from None
            raise
        if role.fallback == "stale" and inquiry.asker:
            self._latest[key] = verdict
        return verdict

    async def _find_decider(self, role: Role, inquiry: Inquiry, budget_s: float) -> DeciderHandle:
        if inquiry.actor:
            return self._deciders.of_actor(inquiry.actor)
        name = inquiry.model or role.served_by
        try:
            async with asyncio.timeout(budget_s):
                return await self._deciders.find(name, inquiry.questions, retry=bool(inquiry.model))
        except TimeoutError:
            raise LoadingError("The decider is still loading. Try again shortly.") from None

    async def _within_budget(self, role_name: str, role: Role, inquiry: Inquiry) -> Verdict:
        asked_at = time.monotonic()
        budget_s = (inquiry.budget_ms or role.latency_budget_ms or _MAX_BUDGET_MS) / 1000
        decider = await self._find_decider(role, inquiry, budget_s)
        texts = inquiry.texts
        clipped = False
        if inquiry.clip or not decider.truncates:
            clipped = any(len(as_string(text)) > decider.read_chars for text in texts)
            texts = tuple(head_and_tail(as_string(text), decider.read_chars) for text in texts)
        evictable = not inquiry.actor and self._deciders.load_policy(decider.name) == "on_demand"
        if evictable:
            self._peers.tell("residency", Used(decider.name, budget_s))
        decider.device.scheduler.share = self._documents.current.roles.in_decode_share
        try:
            answers = await decider.device.decide(
                decider.name,
                decider.address,
                Job(texts, inquiry.questions, inquiry.embed),
                window=role.window,
                deadline_s=asked_at + budget_s,
                preemptible=role.preemptible,
                urgent=inquiry.urgent,
            )
        except ContextLengthError:
            message = f"The question and its options are too long for {decider.name}."
            raise UnprocessableError(message) from None
        finally:
            if evictable:
                self._peers.tell("residency", Used(decider.name, 0))
        self._metrics.decider.labels(role_name, decider.name).observe(time.monotonic() - asked_at)
        return Verdict(answers, decider.name, decider.read_chars, clipped=clipped)
