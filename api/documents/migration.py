"""Brings stored documents up to the shipped ones, and keeps every edit that the user has made."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tandem.actors.chat import Json
from tandem.actors.errors import UnprocessableError
from tandem.actors.messages.store import SaveDocument, Version
from tandem.api.documents.checks import Surroundings, faults_of
from tandem.api.documents.diff import diff
from tandem.api.documents.whole import Documents

_ABSENT: Any = object()


@dataclass(frozen=True, slots=True)
class Migration:
    saves: list[SaveDocument]
    diff: str
    kept: list[str]  # values that the user and the release have both changed

    def summary(self) -> Json:
        return {"documents": [save.name for save in self.saves], "diff": self.diff, "kept": self.kept}


def _merge(path: str, then: Any, now: Any, live: Any, kept: list[str]) -> Any:
    if live == then:
        return now
    if now in (then, live):
        return live
    if not all(isinstance(value, dict) for value in (then, now, live)):
        kept.append(path)
        return live
    parts = {
        k: _merge(f"{path}.{k}", then.get(k, _ABSENT), now.get(k, _ABSENT), live.get(k, _ABSENT), kept)
        for k in live | now
    }
    return {key: value for key, value in parts.items() if value is not _ABSENT}


def plan_migration(live: Mapping[str, Version], then: Mapping[str, Json], now: Mapping[str, Json]) -> Migration:
    """`then` is what was shipped when the home last caught up."""
    kept: list[str] = []
    stored = {name: version.document for name, version in live.items()}
    merged = {name: _merge(name, then[name], now[name], stored[name], kept) for name in now}
    known = set(faults_of(Documents.parse(stored), Surroundings()))
    if faults := [str(fault) for fault in faults_of(Documents.parse(merged), Surroundings()) if fault not in known]:
        raise UnprocessableError(f"Nothing was changed, as the new texts do not fit your edits: {'; '.join(faults)}.")
    changed = [name for name in now if merged[name] != stored[name]]
    saves = [SaveDocument(n, merged[n], live[n].version, "Brought up to the shipped texts", now[n]) for n in changed]
    return Migration(saves, "\n".join(diff(name, stored[name], merged[name]) for name in changed), kept)
