"""`tandem migrate`: on the home itself, or through the server that has it open."""

import contextlib
from pathlib import Path

from tandem.actors.chat.request import Json
from tandem.actors.errors import StartupError
from tandem.actors.store.documents import DocumentTable
from tandem.actors.store.schema import DATABASE, open_database
from tandem.api.documents.migration import plan_migration
from tandem.api.documents.whole import shipped_documents
from tandem.ops.client import Client
from tandem.ops.driver import home


def migrate(folder: Path, *, dry_run: bool) -> str:
    if not (folder / DATABASE).exists():
        return f"{folder} has no stored documents yet; its first `tandem serve` stores the shipped ones."
    try:
        result = _migrate_home(folder, dry_run)
    except home.HomeInUseError:
        if not (url := home.server_url(folder)):
            raise StartupError(f"{folder} is being migrated by another command.") from None
        result = Client(url, folder).call("POST", "/v1/conductor/migrate", {"dry_run": dry_run})
    return _described(result, dry_run)


def _described(result: Json, dry_run: bool) -> str:
    lines = []
    if result["diff"]:
        lines.append(result["diff"])
    for path in result["kept"]:
        lines.append(f"Kept your edit of {path}, which the release has changed too.")
    names = ", ".join(result["documents"])
    if not names:
        lines.append("The stored documents are up to date.")
    elif dry_run:
        lines.append(f"Would save new versions of: {names}.")
    else:
        lines.append(f"Saved new versions of: {names}.")
    return "\n".join(lines)


def _migrate_home(folder: Path, dry_run: bool) -> Json:
    with home.locked(folder), contextlib.closing(open_database(folder)) as database:
        table = DocumentTable(database)
        shipped = shipped_documents()
        live = table.latest(shipped)
        migration = plan_migration(live, {name: table.shipped(name) for name in shipped}, shipped)
        if not dry_run:
            for save in migration.saves:
                table.save(save)
    return migration.summary()
