"""Runs tasks on one subject, with and without a guard. Results are kept, so a run resumes."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from rich.console import Console
from rich.progress import track

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.measure.results import WallShares, kept
from tandem.ops.measure.subjects import Subject
from tandem.ops.measure.tasks.agent import attempt
from tandem.ops.measure.worlds.task import Task
from tandem.packages.note import text_sha256

_RECORD_FORM = "2"  # a kept result of another form is made anew
_SERVERS_FAULTS = ("HTTP 5", "HTTP 429", "HTTP 401")


@dataclass(frozen=True, slots=True)
class TaskRunner:
    subject: Subject
    out: Path | None  # None keeps nothing
    jobs: int
    stops_at_faults: bool = False  # of the server; otherwise they fail their task

    def run(self, tasks: list[Task]) -> list[Json]:
        shares = WallShares()

        def timed(task: Task) -> Json:
            shares.start(task.id)
            result = attempt(task, self.subject)
            error = result["completions"][-1]["error"] or ""
            if self.stops_at_faults and error.startswith(_SERVERS_FAULTS):
                raise TandemError(f"The server failed on the task {task.id}: {error}")
            return {"wall_share_s": shares.stop(task.id)} | result

        def result_of(task: Task) -> Json:
            stamp = text_sha256(_RECORD_FORM + task.model_dump_json())[:16]
            return kept(self.out, "tasks", self.subject.name, task.id, lambda: timed(task), stamp)

        console = Console(stderr=True)
        with ThreadPoolExecutor(self.jobs) as pool:
            results = pool.map(result_of, tasks)
            return list(track(results, "Working", len(tasks), console=console, disable=not console.is_terminal))

    def with_header(self, name: str, value: str, label: str) -> "TaskRunner":
        return replace(self, subject=self.subject.with_header(name, value, label))

    def without(self, guard: str, tasks: list[Task], with_it: list[Json]) -> list[Json]:
        """Decoding is greedy, so a task in which the guard did not act is not run again."""
        acted = [task for task, result in zip(tasks, with_it, strict=True) if guard in result["guards"]]
        results = self.with_header("X-Tandem-Guards-Off", guard, f"without-{guard}").run(acted)
        again = {result["id"]: result for result in results}
        return [again.get(result["id"], result) for result in with_it]
