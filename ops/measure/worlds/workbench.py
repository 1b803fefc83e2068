"""The kind `workbench`: the office of olly-styles/WorkBench, from a folder with its tables, tasks and tools."""

import csv
import json
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError, first_line
from tandem.ops.measure.figures import json_lines
from tandem.ops.measure.sandbox import clipped
from tandem.ops.measure.worlds.base import State, ToolError, World
from tandem.ops.measure.worlds.task import Half, Setting, Task

# Each domain's name as a world, and its half.
DOMAINS: dict[str, tuple[str, Half]] = {
    "calendar": ("workbench-calendar", "tune"),
    "customer_relationship_manager": ("workbench-customers", "tune"),
    "email": ("workbench-email", "report"),
    "project_management": ("workbench-boards", "report"),
}
_ROWS_FOUND = 5
_MAX_RESULT_CHARS = 4_000


@cache
def _described(folder: Path) -> Json:
    return dict(json.loads((folder / "tools.json").read_bytes()))


@cache
def _rows(path: Path) -> list[Json]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_workbench(folder: Path) -> list[Task]:
    """Tasks that need no call are a world of their own, since doing nothing finishes them."""
    try:
        tasks = []
        for case in json_lines(folder / "tasks.jsonl"):
            name, half = DOMAINS[case["domain"]]
            name += "" if case["calls"] else "-idle"
            world = Setting(name=name, kind="workbench", half=half, tables={case["domain"]: str(folder)})
            calls = [(call["name"], call["arguments"]) for call in case["calls"]]
            tasks.append(Task(id=case["id"], world=world, prompt=case["prompt"], calls=calls))
        _described(folder)
    except (OSError, ValueError, LookupError) as error:
        raise TandemError(f"{folder} does not hold WorkBench: {first_line(error)}.") from None
    return tasks


def _is_within(value: str, low: str = "", high: str = "") -> bool:
    """A bound that is a date takes in all of its day."""
    low, high = low.replace("T", " "), high.replace("T", " ")
    return value >= low and value[: len(high)] <= high


def _has(row: Json, query: str, *columns: str) -> bool:
    return query.casefold() in " ".join(row[column] for column in columns).casefold()


class WorkBench(World):
    is_judged_by_reference = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        ((domain, folder),) = task.world.tables.items()
        described = _described(Path(folder))
        self.system, self.tools = described["system"], described["tools"][domain]
        self._addresses = (Path(folder) / "email_addresses.csv").read_text(encoding="utf-8-sig").split()
        rows = _rows(Path(folder) / described["tables"][domain])
        self._rows = {next(iter(row.values())): dict(row) for row in rows}
        self._added: list[Json] = []

    def state(self) -> State:
        """Added rows count in any order."""
        added = Counter(json.dumps(row, sort_keys=True).casefold() for row in self._added)
        cells = {f"{key}/{name}": value.casefold() for key, row in self._rows.items() for name, value in row.items()}
        return cells | {row: str(count) for row, count in added.items()}

    def error(self, message: str) -> str:
        return json.dumps({"error": message})

    def perform(self, name: str, arguments: Json) -> str:
        verb = name.partition("_")[0]
        action: Callable[..., object] = getattr(self, f"_{name}", None) or getattr(self, f"_{verb}")
        return clipped(json.dumps(action(**arguments), ensure_ascii=False), _MAX_RESULT_CHARS)

    def _find_email_address(self, name: str) -> list[str]:
        return [address for address in self._addresses if all(part in address for part in name.casefold().split())]

    def _search_events(self, query: str = "", time_min: str = "", time_max: str = "") -> list[Json]:
        named = (row for row in self._rows.values() if _has(row, query, "event_name", "participant_email"))
        return [row for row in named if _is_within(row["event_start"], time_min, time_max)][:_ROWS_FOUND]

    def _search_emails(self, query: str = "", date_min: str = "", date_max: str = "") -> list[Json]:
        dated = (row for row in self._rows.values() if _is_within(row["sent_datetime"], date_min, date_max))
        columns = ("subject", "body", "sender/recipient")
        found = [row for row in dated if all(_has(row, word, *columns) for word in query.split())]
        return sorted(found, key=lambda row: row["sent_datetime"], reverse=True)[:_ROWS_FOUND]

    def _search_customers(
        self, last_contact_date_min: str = "", last_contact_date_max: str = "", **filters: str
    ) -> object:
        bounds = last_contact_date_min, last_contact_date_max
        return [row for row in self._search_tasks(**filters) if _is_within(row["last_contact_date"], *bounds)][
            :_ROWS_FOUND
        ]

    def _search_tasks(self, **filters: str) -> list[Json]:
        return [row for row in self._rows.values() if all(_has(row, filters[column], column) for column in filters)]

    def _create(self, **row: str) -> Json:
        self._added.append(row)
        return {"status": "done"}

    _add = _send = _create

    def _forward_email(self, email_id: str, recipient: str) -> Json:
        email = self._row(email_id)
        return self._create(recipient=recipient, subject=f"FW: {email['subject']}", body=email["body"])

    def _reply_email(self, email_id: str, body: str) -> Json:
        email = self._row(email_id)
        return self._create(recipient=email["sender/recipient"], subject=email["subject"], body=body)

    def _update(self, field: str, new_value: str, **key: str) -> Json:
        row = self._row(*key.values())
        if field not in row:
            raise ToolError(f"There is no field '{field}'.")
        row[field] = new_value
        return {"status": "updated"}

    def _delete(self, **key: str) -> Json:
        self._row(*key.values())
        del self._rows[next(iter(key.values()))]
        return {"status": "deleted"}

    def _row(self, key: str) -> Json:
        if key not in self._rows:
            raise ToolError(f"Nothing has the id '{key}'.")
        return self._rows[key]
