"""Takes the directives out of an answer and stores them. One that cannot be stored stays visible."""

import secrets
import time
from contextlib import aclosing
from dataclasses import replace

from tandem.actors.chat.events import ChatEvent, Delta, Finished
from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError
from tandem.actors.messages.store import AddProposal, Proposal
from tandem.api.conductor.plan import Plan
from tandem.api.conductor.trouble import trouble
from tandem.api.documents.texts import PackageTexts
from tandem.api.journal import Journal
from tandem.api.memory.directives import Directive, DirectiveFinder
from tandem.api.memory.keeping import Origin, keep_memory
from tandem.api.peers import Peers
from tandem.api.reasoners.reasoner import Events
from tandem.packages.note import text_sha256

MAX_DIRECTIVES_PER_ANSWER = 8


def _evidence(package: str, plan: Plan, request: ChatRequest) -> Json:
    went_badly = trouble(request)
    return {
        "session": plan.session,
        "client": plan.client,
        "profile": plan.profile,
        "class": plan.turn_class,
        "package_was_live": package in plan.live,
        "messages": len(request.messages),
        "last_run": went_badly[0] if went_badly else None,
    }


class MemoryExtractor:
    def __init__(self, peers: Peers, texts: PackageTexts, journal: Journal) -> None:
        self._peers = peers
        self._texts = texts
        self._journal = journal

    async def filtered(self, events: Events, plan: Plan, request: ChatRequest, origin: Origin) -> Events:
        finder = DirectiveFinder()
        kept = 0

        async def visible(text: str, *, last: bool) -> str:
            nonlocal kept
            shown = ""
            for part in finder.feed(text, last=last):
                if isinstance(part, str):
                    shown += part
                    continue
                is_kept = kept < MAX_DIRECTIVES_PER_ANSWER and await self._keep(part, plan, request, origin)
                kept += is_kept
                if not is_kept or origin.has_markup:  # then it may be a quotation that the user has asked for
                    shown += part.written
            return shown

        async with aclosing(events):
            async for batch in events:
                passed: list[ChatEvent] = []
                for event in batch:
                    if isinstance(event, Finished):
                        passed.append(Delta(await visible("", last=True)))
                    elif isinstance(event, Delta) and event.content:
                        event = replace(event, content=await visible(event.content, last=False))
                    passed.append(event)
                if passed := [event for event in passed if event != Delta()]:
                    yield passed

    async def _keep(self, directive: Directive, plan: Plan, request: ChatRequest, origin: Origin) -> bool:
        try:
            if directive.op == "add":
                outcome = await keep_memory(self._peers, directive.title, directive.text, origin)
                self._journal.write("memory", session=plan.session, by="block", **outcome)
            else:
                await self._propose(directive, plan, request)
        except TandemError:
            return False
        return True

    async def _propose(self, directive: Directive, plan: Plan, request: ChatRequest) -> None:
        package = directive.name
        live = await self._texts.read(package)
        proposal = Proposal(
            id=secrets.token_hex(8),
            package=package,
            mode=directive.mode,
            title=directive.title,
            reason=directive.reason,
            text=directive.text,
            base_sha256=text_sha256(live.source),
            evidence=_evidence(package, plan, request),
            created_at=time.time(),
        )
        await self._peers.ask("store", AddProposal(proposal))
        self._journal.write("proposal", session=plan.session, proposal=proposal.id, packages=[package])
