"""`tandem migrate`: on the home itself, or through the server that has it open."""

import contextlib
from pathlib import Path

from tandem.actors.chat import Json
from tandem.actors.errors import StartupError
from tandem.actors.store.documents import DocumentTable
from tandem.actors.store.schema import DATABASE, open_database
from tandem.api.documents.migration import plan_migration
from tandem.api.documents.whole import shipped_documents
from tandem.ops import home
from tandem.ops.client import Client


def migrate(folder: Path, *, dry_run: bool) -> str:
    if not (folder / DATABASE).exists():
        return f"{folder} has no stored documents yet; its first `tandem serve` stores the shipped ones."
    try:
        result = _migrate_home(folder, dry_run)
    except home.HomeInUseError:
        if not (url := home.server_url(folder)):
            raise StartupError(f"{folder} is being migrated by another command.") from None
        result = Client(url, folder).call("POST", "/v1/conductor/migrate", {"dry_run": dry_run})
    lines = [
        result["diff"],
        *(f"Kept your edit of {path}, which the release has changed too." for path in result["kept"]),
    ]
    names = ", ".join(result["documents"])
    outcome = f"Would save new versions of: {names}." if dry_run else f"Saved new versions of: {names}."
    return "\n".join(filter(None, [*lines, outcome if names else "The stored documents are up to date."]))


def _migrate_home(folder: Path, dry_run: bool) -> Json:
    with home.locked(folder), contextlib.closing(open_database(folder)) as database:
        table, shipped = DocumentTable(database), shipped_documents()
        live = table.latest(shipped)
        migration = plan_migration(live, {name: table.shipped(name) for name in shipped}, shipped)
        for save in [] if dry_run else migration.saves:
            table.save(save)
    return migration.summary()
