"""`tandem bench tasks`: how many tasks each subject finishes, and in what time."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tandem.actors.chat import Json
from tandem.actors.errors import TandemError
from tandem.ops.bench.figures import Figure, Options, scratch
from tandem.ops.bench.tasks.agent import attempt
from tandem.ops.bench.tasks.cases import TOOL_SETS, Task, load
from tandem.ops.bench.tasks.results import WallShares, kept
from tandem.ops.bench.tasks.shell import Shell
from tandem.ops.bench.tasks.subjects import Subject, chosen_subjects


def _run(tasks: list[Task], subject: Subject, options: Options) -> list[Json]:
    shares = WallShares()

    def timed(task: Task) -> Json:
        shares.start(task.id)
        result = attempt(task, subject)
        return {"wall_share_s": shares.stop(task.id)} | result

    def result_of(task: Task) -> Json:
        return kept(options.out, "tasks", subject.name, task.id, lambda: timed(task))

    with ThreadPoolExecutor(options.jobs) as pool:
        return list(pool.map(result_of, tasks))


def _finished(results: list[Json]) -> int:
    return sum(result["finished"] for result in results)


def _share(name: str, subject: Subject, results: list[Json]) -> Figure:
    return Figure(name, subject.name, 100 * _finished(results) / len(results), f"% of {len(results)}")


def _figures(subject: Subject, results: list[Json]) -> Iterator[Figure]:
    yield _share("tasks finished", subject, results)
    for tool_set in TOOL_SETS:
        if of_set := [result for result in results if result["tool_set"] == tool_set]:
            yield _share(f"tasks finished, {tool_set}", subject, of_set)
    if finished := _finished(results):
        wall_s = sum(result["wall_share_s"] for result in results)
        yield Figure("time for each finished task", subject.name, wall_s / finished, "s")


def _ablations(tasks: list[Task], served: Subject, results: list[Json], options: Options) -> Iterator[Figure]:
    """Decoding is greedy, so a task in which a guard did not act cannot change without it."""
    for guard in sorted({guard for result in results for guard in result["guards"]}):
        with_guard = {result["id"]: result for result in results if guard in result["guards"]}
        subject = replace(served, name=f"served-without-{guard}", headers={"X-Tandem-Guards-Off": guard})
        without = _run([task for task in tasks if task.id in with_guard], subject, options)
        name = f"finished where {guard} acted"
        yield Figure(name, "with it", _finished(list(with_guard.values())), f"of {len(without)}")
        yield Figure(name, "without it", _finished(without), f"of {len(without)}")


def measure(options: Options) -> Iterator[Figure]:
    tasks = load(options.half, options.rows)
    if options.ablate and "served" not in options.subjects:
        raise TandemError("--ablate needs the subject served; add it to --subjects.")
    if any(task.tool_set == "files" for task in tasks):
        if not options.run_code:
            raise TandemError(
                "The files tasks run the model's commands on this machine. "
                "Allow that with --run-code, or give --rows office."
            )
        with scratch() as folder:
            Shell(folder).require_working()
    for subject in chosen_subjects(options):
        results = _run(tasks, subject, options)
        yield from _figures(subject, results)
        if options.ablate and subject.name == "served":
            yield from _ablations(tasks, subject, results, options)
