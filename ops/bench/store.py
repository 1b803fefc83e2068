"""The dashboard's reads over a million journal rows, and the rate at which the store writes them."""

import contextlib
import random
import time
from collections.abc import Iterator
from functools import partial

from tandem.actors.messages.store import AppendJournal
from tandem.actors.store.journal import JournalTable
from tandem.actors.store.schema import open_database
from tandem.ops.bench.instant_backend import instant_backend, serve_arguments
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import Figure, Options, medians, scratch, seconds

ROWS = 1_000_000

_READS = (
    "overview",
    "packages",
    "packages?q=browser",
    "packages/coding",
    "journal?package=coding&limit=20",
    "proposals",
    "deciders",
    "documents/router",
    "memories",
    "journal",
    "journal?kind=ask",
    "journal?kind=ask&class=debug",
)


def _rows(count: int, newest_at: float, step_s: float) -> Iterator[AppendJournal]:
    chance = random.Random(0)
    for number in range(count):
        fields = {
            "session": f"{number // 10:012x}",
            "class": chance.choice(["code_edit", "debug", "chat"]),
            "packages": ["coding", "testing"] if number % 10 == 0 else [],
            "message_hash": f"{chance.getrandbits(64):016x}",
        }
        yield AppendJournal(newest_at - (count - number) * step_s, "turn", fields)


def measure(options: Options) -> Iterator[Figure]:
    with scratch() as folder, instant_backend() as backend:
        home = folder / "home"
        home.mkdir()
        with contextlib.closing(open_database(home)) as database:
            table = JournalTable(database)
            table.append(*_rows(ROWS, time.time(), 2.0))
            took_s = seconds(lambda: list(map(table.append, _rows(2000, time.time(), 0))))
        yield Figure("journal rows written one by one", "SQLite", 2000 / took_s, "a second")
        with Launched(home, *serve_arguments(backend, deciders="none")) as server:
            for path in _READS:
                read = partial(server.client().call, "GET", f"/v1/conductor/{path}")
                times_ms = [seconds(read) * 1000 for _ in range(options.rounds)]
                yield from medians(path, {"million rows": times_ms}, "ms")
