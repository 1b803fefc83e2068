"""The store actor's mailbox."""

import asyncio
import json
import logging
import sqlite3
import time
from pathlib import Path
from typing import Any

from tandem.actors.actor import Actor, Message, Pulse, Subscription, handles, in_background
from tandem.actors.chat.request import Json
from tandem.actors.errors import ConflictError, FailedError, first_line
from tandem.actors.messages import store
from tandem.actors.store.damage import describe_damage, find_damage, stand_in
from tandem.actors.store.documents import DocumentTable
from tandem.actors.store.effects import EffectTable
from tandem.actors.store.evals import EvalTable
from tandem.actors.store.journal import JournalTable
from tandem.actors.store.memories import MemoryFiles
from tandem.actors.store.proposals import ProposalFiles
from tandem.actors.store.schema import check_version, is_damage, open_database
from tandem.actors.store.sessions import SessionTable

log = logging.getLogger(__name__)

_PRUNE_EVERY_S = 3600
_MUST_LAST = (store.SaveDocument, store.SaveEval, store.RejectProposal, store.AcceptMemory)


class StoreActor(Actor):
    """Owns the database, proposals and memories. Its death costs journal rows in flight, and nothing else."""

    def __init__(self, home: Path, retention_days: float) -> None:
        self._home = home
        self._damage = ""
        check_version(home)
        if damage := find_damage(home):
            self._leave_damaged(damage)
        else:
            self._use(open_database(home))
        self._memories = MemoryFiles(home)
        in_background(self._prune(retention_days * 24 * 3600))

    def pulse(self) -> Pulse:
        return Pulse(problem=self._damage)

    async def receive(self, message: Message[Any] | Subscription[Any]) -> Any:
        if self._damage and isinstance(message, _MUST_LAST):
            raise FailedError(f"Nothing was saved: {self._damage}")
        try:
            return await super().receive(message)
        except (sqlite3.DatabaseError, json.JSONDecodeError, OSError) as error:
            if self._notice_damage(error):
                return await self.receive(message)
            raise FailedError(f"Nothing was saved: {error}. Check the disk that holds the home folder.") from None

    def _use(self, database: sqlite3.Connection) -> None:
        self._documents = DocumentTable(database)
        self._journal = JournalTable(database)
        self._sessions = SessionTable(database)
        self._effects = EffectTable(database)
        self._evals = EvalTable(database)
        self._proposals = ProposalFiles(self._home, database)

    def _notice_damage(self, error: Exception) -> bool:
        """Whether this error is the first sign of it."""
        is_garbled = isinstance(error, json.JSONDecodeError)
        if self._damage or not (is_garbled or (isinstance(error, sqlite3.Error) and is_damage(error))):
            return False
        self._leave_damaged(first_line(error))
        return True

    def _leave_damaged(self, damage: str) -> None:
        """Each further write could spoil what a repair would have saved."""
        self._damage = describe_damage(self._home, damage)
        log.error("%s Until then chats go on, and nothing is saved to it.", self._damage)
        self._use(stand_in(self._home))

    @handles(store.ReadDocuments)
    async def read_documents(self, message: store.ReadDocuments) -> dict[str, store.Version]:
        return self._documents.latest(message.shipped)

    @handles(store.SaveDocument)
    async def save_document(self, message: store.SaveDocument) -> int:
        return self._documents.save(message)

    @handles(store.ReadVersions)
    async def read_versions(self, message: store.ReadVersions) -> list[store.Version]:
        return self._documents.versions(message.name, message.limit, message.before)

    @handles(store.ReadPackageVersions)
    async def read_package_versions(self, message: store.ReadPackageVersions) -> list[store.Version]:
        return self._documents.package_versions(message.name, message.limit, message.before)

    @handles(store.ReadShipped)
    async def read_shipped(self, message: store.ReadShipped) -> Json:
        return self._documents.shipped(message.name)

    @handles(store.AppendJournal)
    async def append_journal(self, message: store.AppendJournal) -> None:
        self._journal.append(message)

    @handles(store.ReadJournal)
    async def read_journal(self, message: store.ReadJournal) -> list[Json]:
        return self._journal.read(message)

    @handles(store.CountTagged)
    async def count_tagged(self, message: store.CountTagged) -> list[int]:
        return list(map(self._journal.count, message.tags))

    @handles(store.FindSession)
    async def find_session(self, message: store.FindSession) -> tuple[int, store.Session] | None:
        return self._sessions.find(message.chain, message.fingerprint)

    @handles(store.SaveSession)
    async def save_session(self, message: store.SaveSession) -> store.Session:
        return self._sessions.save(message.key, message.fingerprint, message.session, replaces=message.replaces)

    @handles(store.RenewGrant)
    async def renew_grant(self, message: store.RenewGrant) -> None:
        self._sessions.renew_grant(message.digest)

    @handles(store.CheckGrant)
    async def check_grant(self, message: store.CheckGrant) -> bool:
        return self._sessions.has_grant(message.digest)

    @handles(store.CountPackageUses)
    async def count_package_uses(self, message: store.CountPackageUses) -> dict[str, int]:
        return self._journal.package_uses(message.hours)

    @handles(store.AddProposal)
    async def add_proposal(self, message: store.AddProposal) -> None:
        self._proposals.add(message.proposal)

    @handles(store.ReadProposals)
    async def read_proposals(self, _: store.ReadProposals) -> list[store.Proposal]:
        return self._proposals.listed()

    @handles(store.ReadProposal)
    async def read_proposal(self, message: store.ReadProposal) -> store.Proposal:
        return self._proposals.read(message.id)

    @handles(store.RejectProposal)
    async def reject_proposal(self, message: store.RejectProposal) -> None:
        self._proposals.decide(message.id, "rejected")

    @handles(store.AcceptMemory)
    async def accept_memory(self, message: store.AcceptMemory) -> str:
        proposal = self._proposals.read(message.proposal_id)
        if proposal.status != "pending":
            raise ConflictError(f"This proposal has already been {proposal.status}.")
        memory_id = self._memories.add(proposal.title, proposal.text, proposal.evidence["account"])
        self._proposals.decide(proposal.id, "applied")
        return memory_id

    @handles(store.AddMemory)
    async def add_memory(self, message: store.AddMemory) -> str:
        return self._memories.add(message.title, message.text, message.account)

    @handles(store.SearchMemories)
    async def search_memories(self, message: store.SearchMemories) -> list[tuple[store.KeptMemory, float]]:
        return self._memories.search(message.query, message.k, message.account)

    @handles(store.ReadMemory)
    async def read_memory(self, message: store.ReadMemory) -> store.KeptMemory:
        return self._memories.read(message.id, message.account)

    @handles(store.DeleteMemory)
    async def delete_memory(self, message: store.DeleteMemory) -> None:
        self._memories.delete(message.id)

    @handles(store.SaveWorkerSteps)
    async def save_worker_steps(self, message: store.SaveWorkerSteps) -> None:
        self._sessions.save_steps(message.key, message.steps)

    @handles(store.ReadWorkerSteps)
    async def read_worker_steps(self, message: store.ReadWorkerSteps) -> dict[str, list[Json]]:
        return self._sessions.read_steps(message.keys)

    @handles(store.SaveEval)
    async def save_eval(self, message: store.SaveEval) -> None:
        self._evals.save(message)

    @handles(store.ReadEvals)
    async def read_evals(self, _: store.ReadEvals) -> list[store.SaveEval]:
        return self._evals.read()

    @handles(store.SaveEffects)
    async def save_effects(self, message: store.SaveEffects) -> None:
        self._effects.save(message.effects)

    @handles(store.ReadEffects)
    async def read_effects(self, message: store.ReadEffects) -> dict[str, dict[str, float]]:
        return self._effects.read(message.digests)

    async def _prune(self, retention_s: float) -> None:
        while True:
            try:
                self._sessions.prune(time.time() - retention_s)
                while self._journal.prune_some(time.time() - retention_s):  # noqa: ASYNC110 - lets messages in between
                    await asyncio.sleep(0.05)
            except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
                self._notice_damage(error)
                log.warning("Old rows could not be pruned: %s", error)
            await asyncio.sleep(_PRUNE_EVERY_S)
