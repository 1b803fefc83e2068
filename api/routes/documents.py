"""Reading, checking, saving and migrating the documents."""

from dataclasses import asdict
from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from tandem.actors.chat.request import Json
from tandem.actors.errors import NotFoundError, UnprocessableError
from tandem.actors.messages.store import ReadJournal, ReadVersions, SaveDocument
from tandem.api.documents.checks import Fault
from tandem.api.documents.diff import diff
from tandem.api.documents.live import MAX_FAULTS, FaultsError
from tandem.api.documents.plain import refuse_bad_json
from tandem.api.helpers.judge_report import ROWS_READ, judge_report
from tandem.api.routes.common import Server, new_router
from tandem.api.services import Services
from tandem.api.wire.json_text import read_json

router = new_router("/v1/conductor")


class Unsaved(BaseModel):
    document: Json
    after: dict[str, Json] = Field(default_factory=dict, max_length=5)  # for a check: drafts to be saved first


class Typed(BaseModel):
    text: str


class Save(Unsaved):
    base_version: int
    note: str = Field("", max_length=1000)


class Saves(BaseModel):
    documents: dict[str, Save] = Field(min_length=1, max_length=5)


class MigrateOptions(BaseModel):
    dry_run: bool = False


async def _judge_faults(server: Services, name: str, checked: Json) -> list[Fault]:
    """The one rule that needs the journal."""
    if name != "roles" or server.documents.current.roles.mode("tester") == "on":
        return []
    if checked["roles"].get("tester", {}).get("mode") != "on":
        return []
    report = judge_report(await server.peers.ask("store", ReadJournal("judge", ROWS_READ)))
    if report["may_act"]:
        return []
    message = f"the judge may act only once `tandem judge-report` shows {report['rule']}"
    return [Fault("roles.roles.tester.mode", message)]


@router.get("/documents/{name}")
async def read_document(name: str, server: Server) -> Json:
    version = server.documents.version(name)
    return {"version": version.version, "document": version.document}


async def _save(server: Services, saves: list[SaveDocument]) -> None:
    for save in saves:
        if save.name == "roles":
            checked, faults = server.documents.check(save.name, save.document)
            if not faults and (judge_faults := await _judge_faults(server, save.name, checked)):
                raise FaultsError(judge_faults)
    await server.documents.save_together(saves)
    for save in saves:
        server.journal.write("document", name=save.name, version=save.base_version + 1)
    if any(save.name in ("router", "roles") for save in saves):
        await server.classifier.warm(server.documents.current)


@router.put("/documents/{name}")
async def save_document(name: str, body: Save, server: Server) -> Json:
    await _save(server, [SaveDocument(name, body.document, body.base_version, body.note)])
    return {"version": body.base_version + 1}


@router.put("/documents")
async def save_documents(body: Saves, server: Server) -> Json:
    """All or none, each checked as if those before it were saved."""
    saves = [SaveDocument(name, one.document, one.base_version, one.note) for name, one in body.documents.items()]
    await _save(server, saves)
    return {"versions": {save.name: save.base_version + 1 for save in saves}}


def _revived_skills(server: Services, name: str, checked: Json) -> list[str]:
    """A skill on disk that the packages document does not name is switched on."""
    if name != "packages" or server.documents.catalog is None:
        return []
    live = server.documents.current.packages.packages
    removed = (live.keys() - checked["packages"].keys()) & server.documents.catalog.on_disk
    return [
        f"{skill} is switched off. Without its entry, the skill on disk would be switched on again."
        for skill in sorted(removed)
        if not live[skill].enabled
    ]


@router.post("/documents/{name}/parse")
async def parse_document(name: str, body: Typed, server: Server) -> Json:
    """A browser's own parser names no line, and drops a repeated key."""
    server.documents.version(name)
    try:
        refuse_bad_json(body.text)
        document = read_json(body.text.encode())
    except ValueError as error:
        raise UnprocessableError(f"This is not valid JSON: {error}.", param="text") from None
    if not isinstance(document, dict):
        raise UnprocessableError("A document is a JSON object, in braces.", param="text")
    return {"document": document}


@router.post("/documents/{name}/check")
async def check_document(name: str, body: Unsaved, server: Server) -> Json:
    others = server.documents.with_drafts(body.after)
    checked, faults = server.documents.check(name, body.document, others)
    faults = faults or await _judge_faults(server, name, checked)
    live = server.documents.version(name)
    return {
        "ok": not faults,
        "faults": [asdict(fault) for fault in faults[:MAX_FAULTS]],
        "diff": diff(name, live.document, checked),
        "version": live.version,
        "warnings": [] if faults else _revived_skills(server, name, checked),
    }


@router.get("/documents/{name}/versions")
async def list_versions(
    name: str,
    server: Server,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    before: Annotated[int | None, Query(ge=1, lt=2**62)] = None,
) -> Json:
    server.documents.version(name)
    versions = await server.peers.ask("store", ReadVersions(name, limit, before))
    rows = [{"version": v.version, "note": v.note, "created_at": v.created_at} for v in versions]
    return {"versions": rows}


@router.get("/documents/{name}/versions/{number}")
async def read_version(name: str, number: int, server: Server) -> Json:
    if not 1 <= number <= server.documents.version(name).version:
        raise NotFoundError(f"`{name}` has no such version.")
    versions = await server.peers.ask("store", ReadVersions(name, limit=1, before=number + 1))
    return asdict(versions[0])


@router.post("/migrate")
async def migrate(body: MigrateOptions, server: Server) -> Json:
    migration = await server.documents.migrate(dry_run=body.dry_run)
    return migration.summary()
