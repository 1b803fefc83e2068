"""`tandem bench tasks`: how many tasks each subject finishes, and in what time."""

from collections.abc import Iterator

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.measure.figures import Figure, Options, share
from tandem.ops.measure.sandbox import require_sandbox
from tandem.ops.measure.statistics import time_interval
from tandem.ops.measure.subjects import chosen_subjects
from tandem.ops.measure.tasks.runner import TaskRunner
from tandem.ops.measure.worlds.catalog import chosen, load, read_world
from tandem.ops.measure.worlds.task import Task


def _figures(subject: str, tasks: list[Task], results: list[Json]) -> Iterator[Figure]:
    groups = {"": results}
    for task, result in zip(tasks, results, strict=True):
        groups.setdefault(f", {task.world.name}", []).append(result)
    if any(task.language != "en" for task in tasks):
        for task, result in zip(tasks, results, strict=True):
            groups.setdefault(", in English" if task.language == "en" else ", in other languages", []).append(result)
    for name, group in groups.items():
        yield share(f"tasks finished{name}", subject, [result["finished"] for result in group])
        unasked = [result["finished"] and not result["questions"] for result in group]
        yield share(f"tasks finished unasked{name}", subject, unasked)
        yield share(f"wrong changes{name}", subject, [result["wrong_change"] for result in group])
        if right := [result for result in group if result["has_changed"] and not result["wrong_change"]]:
            yield share(f"right changes asked about{name}", subject, ["right" in one["questions"] for one in right])
        yield share(f"questions about a wrong change{name}", subject, ["wrong" in one["questions"] for one in group])
        times = [(result["wall_share_s"], result["finished"]) for result in group]
        if finished := sum(result["finished"] for result in group):
            took_s = sum(result["wall_share_s"] for result in group) / finished
            yield Figure(f"time for each finished task{name}", subject, took_s, "s", time_interval(times))


def _ablations(runner: TaskRunner, tasks: list[Task], results: list[Json]) -> Iterator[Figure]:
    for guard in sorted({guard for result in results for guard in result["guards"]}):
        pairs = zip(results, runner.without(guard, tasks, results), strict=True)
        acted = [pair for pair in pairs if guard in pair[0]["guards"]]
        for side, label in enumerate(("with it", "without it")):
            for name, key in (("finished", "finished"), ("wrong changes", "wrong_change")):
                count = sum(pair[side][key] for pair in acted)
                yield Figure(f"{name} where {guard} acted", label, count, f"of {len(acted)}")


def measure(options: Options) -> Iterator[Figure]:
    if options.tasks:
        tasks = chosen(read_world(options.tasks), options.rows)
    else:
        tasks = load(options.half, options.rows, options.data)
    if options.ablate and "served" not in options.subjects:
        raise TandemError("--ablate needs the subject served; add it to --subjects.")
    if any(task.world.runs_code for task in tasks):
        if not options.run_code:
            raise TandemError(
                "Tasks on files run the model's commands. Allow that with --run-code, or choose other worlds by --rows."
            )
        require_sandbox()
    for subject in chosen_subjects(options):
        runner = TaskRunner(subject, options.out, options.jobs)
        results = runner.run(tasks)
        yield from _figures(subject.name, tasks, results)
        if options.ablate and subject.name == "served":
            yield from _ablations(runner, tasks, results)
