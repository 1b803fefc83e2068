"""Brings stored documents up to the shipped ones, and keeps every edit of the user's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tandem.actors.chat.request import Json
from tandem.actors.errors import UnprocessableError
from tandem.actors.messages.store import SaveDocument, Version
from tandem.api.documents.checks import Surroundings, faults_of
from tandem.api.documents.diff import diff
from tandem.api.documents.whole import Documents

_ABSENT: Any = object()
_NOTE = "Brought up to the shipped texts"


@dataclass(frozen=True, slots=True)
class Migration:
    saves: list[SaveDocument]
    diff: str
    kept: list[str]  # values that the user and the release have both changed

    def summary(self) -> Json:
        names = [save.name for save in self.saves]
        return {"documents": names, "diff": self.diff, "kept": self.kept}


def _merge(path: str, then: Any, now: Any, live: Any, kept: list[str]) -> Any:
    if live == then:
        return now
    if now in (then, live):
        return live
    if not all(isinstance(value, dict) for value in (then, now, live)):
        kept.append(path)
        return live
    merged = {}
    for key in live | now:
        value = _merge(
            f"{path}.{key}",
            then=then.get(key, _ABSENT),
            now=now.get(key, _ABSENT),
            live=live.get(key, _ABSENT),
            kept=kept,
        )
        if value is not _ABSENT:
            merged[key] = value
    return merged


def _refuse_new_faults(stored: dict[str, Json], merged: dict[str, Json]) -> None:
    known = set(faults_of(Documents.parse(stored), Surroundings()))
    found = faults_of(Documents.parse(merged), Surroundings())
    listed = "; ".join(str(fault) for fault in found if fault not in known)
    if listed:
        raise UnprocessableError(f"Nothing was changed, as the new texts do not fit your edits: {listed}.")


def plan_migration(live: Mapping[str, Version], then: Mapping[str, Json], now: Mapping[str, Json]) -> Migration:
    """`then` is what was shipped when the home last caught up."""
    kept: list[str] = []
    stored = {name: version.document for name, version in live.items()}
    merged = {name: _merge(name, then[name], now[name], stored[name], kept) for name in now}
    _refuse_new_faults(stored, merged)
    saves = []
    diffs = []
    for name in now:
        if merged[name] != stored[name]:
            saves.append(SaveDocument(name, merged[name], live[name].version, _NOTE, now[name]))
            diffs.append(diff(name, stored[name], merged[name]))
    return Migration(saves, "\n".join(diffs), kept)
