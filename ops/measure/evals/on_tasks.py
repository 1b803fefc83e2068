"""Agent tasks as the cases of an eval: for a package, a guard, or coaching."""

import json
from pathlib import Path

from tandem.actors.chat.request import Json
from tandem.api.checks import eligibility
from tandem.api.conductor.evidence import COACHING
from tandem.ops.measure.evals.run import compared
from tandem.ops.measure.sandbox import require_sandbox
from tandem.ops.measure.subjects import ChatClient, Subject
from tandem.ops.measure.tasks.runner import TaskRunner
from tandem.ops.measure.worlds.catalog import load
from tandem.ops.measure.worlds.task import Task
from tandem.packages.note import text_sha256

_PROFILE = {"X-Tandem-Profile": "tools"}  # it has the guards and no notes, so a package's text is the only one
_COACHING_WORLDS = ("home", "clinic", "tickets", "rentals")


def tasks_of(split: str, *, run_code: bool) -> list[Task]:
    """Without `run_code`, only those that run no commands."""
    halves = ("tune", "report") if split == "all" else (split,)
    if run_code:
        require_sandbox()
    return [task for half in halves for task in load(half) if run_code or not task.world.runs_code]


def coaching_tasks(split: str) -> list[Task]:
    """Both sides of one half take a 3B model under ten minutes on two cores."""
    return [task for task in tasks_of(split, run_code=False) if task.world.name in _COACHING_WORLDS]


def served_plan(client: ChatClient) -> Json:
    """With the `guards` that a task would meet, and its level of `coaching`."""
    tools = [{"type": "function", "function": {"name": "probe"}}]
    body = {"messages": [{"role": "user", "content": "Hello"}], "tools": tools}
    return dict(client.call("POST", "/v1/conductor/explain", body, _PROFILE))


def served_runner(client: ChatClient, model: str, folder: Path | None, jobs: int) -> TaskRunner:
    plan = served_plan(client)
    name = text_sha256(json.dumps([model, plan["guards"], plan["coaching"], COACHING]))[:16]
    return TaskRunner(Subject(name, client, "tandem", _PROFILE), folder, jobs, stops_at_faults=True)


def _outcome(result: Json) -> Json:
    usages = [completion["usage"] or {} for completion in result["completions"]]
    tokens = {cost: sum(usage.get(cost, 0) for usage in usages) for cost in ("prompt_tokens", "completion_tokens")}
    return tokens | {"passed": result["finished"], "seconds": result["seconds"]}


def gain(with_it: list[Json], without: list[Json]) -> Json:
    return compared(list(map(_outcome, with_it)), list(map(_outcome, without)))


def gain_of_note(runner: TaskRunner, tasks: list[Task], note: str) -> Json:
    noted = [task.model_copy(update={"id": f"{task.id}-noted", "prompt": task.prompt + note}) for task in tasks]
    return gain(runner.run(noted), runner.run(tasks))


def gain_of_guard(runner: TaskRunner, tasks: list[Task], guard: str) -> Json:
    with_it = runner.run(tasks)
    return gain(with_it, runner.without(guard, tasks, with_it))


def gain_of_coaching(runner: TaskRunner, tasks: list[Task]) -> Json:
    """Of its advice, over what every small model gets. More finished tasks do not make up for more wrong changes."""
    sides = [runner.with_header(eligibility.HEADER, level, f"coaching-{level}").run(tasks) for level in ("on", "safe")]
    measured = gain(*sides)
    for side, results in zip(("with", "without"), sides, strict=True):
        measured[side]["wrong_changes"] = sum(result["wrong_change"] for result in results)
    is_riskier = measured["with"]["wrong_changes"] > measured["without"]["wrong_changes"]
    return measured | {"verdict": "not shown"} if is_riskier and measured["verdict"] == "helps" else measured
