"""Looks for guards that cost the served model tasks."""

from collections.abc import Iterator

from tandem.ops.measure.evals.on_tasks import gain, tasks_of
from tandem.ops.measure.tasks.runner import TaskRunner
from tandem.ops.measure.tune.findings import Change


def harmful_guards(runner: TaskRunner, *, run_code: bool) -> Iterator[Change]:
    """A guard can only be to blame where it acted in a task that failed."""
    tuning, reporting = (tasks_of(split, run_code=run_code) for split in ("tune", "report"))
    today = runner.run(tuning)
    for guard in sorted({guard for outcome in today if not outcome["finished"] for guard in outcome["guards"]}):
        if gain(runner.without(guard, tuning, today), today)["delta"] <= 0:
            continue
        with_it = runner.run(reporting)
        measured = gain(runner.without(guard, reporting, with_it), with_it)
        if measured["verdict"] == "helps":
            yield Change(guard, "switch-off-guard", f"Switch the guard {guard} off", measured)
