"""Proposals: a file each, never changed. What became of one is a row, written with the version that applies it."""

import json
import logging
import sqlite3
import time
from dataclasses import asdict, replace
from pathlib import Path

from pydantic import TypeAdapter

from tandem.actors.errors import ConflictError, NotFoundError, RefusedError
from tandem.actors.messages.store import Proposal
from tandem.actors.store.files import write_durably
from tandem.actors.store.schema import durably
from tandem.packages.frontmatter import read_text

log = logging.getLogger(__name__)

MAX_PENDING = 500

_DECIDED_LISTED = 100
_PROPOSAL = TypeAdapter(Proposal)


def record_decision(
    database: sqlite3.Connection,
    proposal_id: str,
    status: str,
    version: int | None = None,
) -> None:
    row = (proposal_id, status, version, time.time())
    try:
        database.execute("INSERT INTO proposal_decisions VALUES (?, ?, ?, ?)", row)
    except sqlite3.IntegrityError:
        raise ConflictError("This proposal has already been decided.") from None


def _same_edit(one: Proposal, other: Proposal) -> bool:
    is_same_account = one.evidence.get("account") == other.evidence.get("account")
    return is_same_account and one.package == other.package and one.mode == other.mode and one.text == other.text


class ProposalFiles:
    def __init__(self, home: Path, database: sqlite3.Connection) -> None:
        self._folder = home / "proposals"
        self._database = database
        self._proposals: dict[str, Proposal] = {}
        for path in self._folder.glob("*.json"):
            try:
                proposal = _PROPOSAL.validate_json(read_text(path))
                self._proposals[path.stem] = replace(proposal, id=path.stem)
            except ValueError as error:
                log.warning("%s is left out: %s", path, error)

    def add(self, proposal: Proposal) -> None:
        pending = [known for known in self.listed() if known.status == "pending"]
        if any(_same_edit(known, proposal) for known in pending):
            return
        if len(pending) >= MAX_PENDING:
            raise RefusedError(f"{MAX_PENDING} proposals are pending. Apply or reject some.")
        fields = {key: value for key, value in asdict(proposal).items() if key != "status"}
        text = json.dumps(fields, indent=2, ensure_ascii=False)
        write_durably(self._folder / f"{proposal.id}.json", text)
        self._proposals[proposal.id] = proposal

    def listed(self) -> list[Proposal]:
        decided = dict(self._database.execute("SELECT id, status FROM proposal_decisions"))
        pending = []
        past = []
        for proposal in sorted(self._proposals.values(), key=lambda proposal: -proposal.created_at):
            if proposal.id in decided:
                past.append(replace(proposal, status=decided[proposal.id]))
            else:
                pending.append(proposal)
        return pending + past[:_DECIDED_LISTED]

    def read(self, proposal_id: str) -> Proposal:
        if proposal_id not in self._proposals:
            raise NotFoundError(f"There is no proposal {proposal_id[:80]!r}.")
        query = "SELECT status FROM proposal_decisions WHERE id = ?"
        row = self._database.execute(query, (proposal_id,)).fetchone()
        status = row[0] if row else "pending"
        return replace(self._proposals[proposal_id], status=status)

    def decide(self, proposal_id: str, status: str) -> None:
        with durably(self._database):
            record_decision(self._database, self.read(proposal_id).id, status)
