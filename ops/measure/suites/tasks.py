"""`tandem bench tasks`: how many tasks each subject finishes, and in what time."""

from collections.abc import Iterator

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.ops.measure.figures import Figure, Options
from tandem.ops.measure.sandbox import require_sandbox
from tandem.ops.measure.subjects import chosen_subjects
from tandem.ops.measure.tasks.runner import TaskRunner
from tandem.ops.measure.worlds.task import Task, load


def _count(results: list[Json], key: str = "finished") -> int:
    return sum(result.get(key, False) for result in results)


def _share(name: str, subject: str, results: list[Json], key: str = "finished") -> Figure:
    return Figure(name, subject, 100 * _count(results, key) / len(results), f"% of {len(results)}")


def _figures(subject: str, tasks: list[Task], results: list[Json]) -> Iterator[Figure]:
    yield _share("tasks finished", subject, results)
    for world in dict.fromkeys(task.world.name for task in tasks):
        of_world = [result for task, result in zip(tasks, results, strict=True) if task.world.name == world]
        yield _share(f"tasks finished, {world}", subject, of_world)
    yield _share("tasks with a wrong change", subject, results, "wrong_change")
    if finished := _count(results):
        wall_s = sum(result["wall_share_s"] for result in results)
        yield Figure("time for each finished task", subject, wall_s / finished, "s")


def _ablations(runner: TaskRunner, tasks: list[Task], results: list[Json]) -> Iterator[Figure]:
    for guard in sorted({guard for result in results for guard in result["guards"]}):
        pairs = zip(results, runner.without(guard, tasks, results), strict=True)
        acted = [pair for pair in pairs if guard in pair[0]["guards"]]
        for side, label in enumerate(("with it", "without it")):
            finished = _count([pair[side] for pair in acted])
            yield Figure(f"finished where {guard} acted", label, finished, f"of {len(acted)}")


def measure(options: Options) -> Iterator[Figure]:
    tasks = load(options.half, options.rows)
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
