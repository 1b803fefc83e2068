"""Agent tasks as the cases of an eval, for a package or a guard. Results are kept, so a run resumes."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import track

from tandem.actors.chat import Json
from tandem.actors.errors import TandemError
from tandem.api.coaching import eligibility
from tandem.api.conductor.evidence import COACHING
from tandem.ops.bench.tasks.agent import attempt
from tandem.ops.bench.tasks.cases import Task, load
from tandem.ops.bench.tasks.results import kept
from tandem.ops.bench.tasks.subjects import ChatClient, Subject
from tandem.ops.evals.run import compared
from tandem.ops.measure.sandbox import require_sandbox
from tandem.packages.note import text_sha256

_PROFILE = "tools"  # it has the guards and no notes, so a package's text is the only one


def tasks_of(split: str, *, run_code: bool) -> list[Task]:
    """Without `run_code`, only those that run no commands."""
    halves = ("tune", "report") if split == "all" else (split,)
    if run_code:
        require_sandbox()
    return [task for half in halves for task in load(half, () if run_code else ("office",))]


@dataclass(frozen=True, slots=True)
class TaskRunner:
    client: ChatClient
    model: str
    folder: Path | None  # None keeps nothing
    concurrency: int

    def guards(self) -> dict[str, str]:
        """With their modes."""
        tools = [{"type": "function", "function": {"name": "probe"}}]
        body = {"messages": [{"role": "user", "content": "Hello"}], "tools": tools}
        return dict(self.client.call("POST", "/v1/conductor/explain", body, {"X-Tandem-Profile": _PROFILE})["guards"])

    def run(self, tasks: list[Task], *, note: str = "", without_guard: str = "", coaching: str = "") -> list[Json]:
        headers = {"X-Tandem-Profile": _PROFILE, "X-Tandem-Guards-Off": without_guard}
        if coaching:
            headers[eligibility.HEADER] = coaching
        subject = Subject("served", self.client, "tandem", headers)
        setting = text_sha256(json.dumps([self.model, self.guards(), note, without_guard, coaching]))[:16]

        def outcome(task: Task) -> Json:
            noted = task.model_copy(update={"prompt": task.prompt + note})
            case = text_sha256(task.model_dump_json())[:16]
            return kept(self.folder, "tasks", setting, case, lambda: _outcome(attempt(noted, subject)))

        with ThreadPoolExecutor(self.concurrency) as pool:
            return list(track(pool.map(outcome, tasks), "Working", len(tasks), console=Console(stderr=True)))

    def coaching_gain(self, tasks: list[Task]) -> Json:
        """As the server stores it."""
        package, sha256 = COACHING
        measured = compared(self.run(tasks, coaching="on"), self.run(tasks, coaching="off"))
        return {"package": package, "model": self.model, "text_sha256": sha256} | measured

    def without(self, guard: str, tasks: list[Task], with_it: list[Json]) -> list[Json]:
        """Decoding is greedy, so a task in which the guard did not act is not run again."""
        acted = [task for task, outcome in zip(tasks, with_it, strict=True) if guard in outcome["guards"]]
        again = dict(zip((task.id for task in acted), self.run(acted, without_guard=guard), strict=True))
        return [again.get(task.id, outcome) for task, outcome in zip(tasks, with_it, strict=True)]


def _outcome(result: Json) -> Json:
    """A server's failure says nothing of the model, and is not kept."""
    error = result["completions"][-1]["error"] or ""
    if error.startswith(("HTTP 5", "HTTP 429", "HTTP 401")):
        raise TandemError(f"The server failed on the task {result['id']}: {error}")
    usages = [completion["usage"] or {} for completion in result["completions"]]
    tokens = {cost: sum(usage.get(cost, 0) for usage in usages) for cost in ("prompt_tokens", "completion_tokens")}
    return result | tokens | {"passed": result["finished"]}
