"""Results that outlast a run, and the sharing of its wall time."""

import json
import threading
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from tandem.actors.chat.request import Json


def kept(out: Path | None, suite: str, subject: str, case: str, run: Callable[[], Json], stamp: str = "") -> Json:
    """The result that `out` holds with this stamp, or else a new one, which is written there whole or not at all."""
    if out is None:
        return run()
    path = out / suite / quote(subject, safe="") / f"{quote(case, safe='')}.json"
    if path.exists() and (earlier := json.loads(path.read_text(encoding="utf-8"))).get("stamp", stamp) == stamp:
        return dict(earlier)
    path.parent.mkdir(parents=True, exist_ok=True)
    result = run() | {"stamp": stamp}
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(result, indent=1), encoding="utf-8")
    partial.replace(path)
    return result


class WallShares:
    """Divides each moment evenly among the tasks that run in it, so that the shares add up to the wall time."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._shares_s: dict[str, float] = {}
        self._divided_at = clock()

    def start(self, task: str) -> None:
        with self._lock:
            self._divide()
            self._shares_s[task] = 0.0

    def stop(self, task: str) -> float:
        with self._lock:
            self._divide()
            return self._shares_s.pop(task)

    def _divide(self) -> None:
        now = self._clock()
        for task in self._shares_s:
            self._shares_s[task] += (now - self._divided_at) / len(self._shares_s)
        self._divided_at = now
