"""`tandem bench tasks`: how many tasks each subject finishes, and in what time."""

from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tandem.actors.chat import Json
from tandem.actors.errors import TandemError
from tandem.ops.bench.figures import Figure, Options
from tandem.ops.bench.tasks.agent import attempt
from tandem.ops.bench.tasks.cases import TOOL_SETS, Task, load
from tandem.ops.bench.tasks.results import WallShares, kept
from tandem.ops.bench.tasks.subjects import Subject, chosen_subjects
from tandem.ops.measure.sandbox import require_sandbox


def _run(attempts: list[tuple[Task, Subject]], options: Options) -> list[Json]:
    shares = WallShares()

    def timed(task: Task, subject: Subject) -> Json:
        name = f"{subject.name}/{task.id}"
        shares.start(name)
        result = attempt(task, subject)
        return {"wall_share_s": shares.stop(name)} | result

    def result_of(task: Task, subject: Subject) -> Json:
        return kept(options.out, "tasks", subject.name, task.id, lambda: timed(task, subject))

    with ThreadPoolExecutor(options.jobs) as pool:
        return list(pool.map(lambda pair: result_of(*pair), attempts))


def _finished(results: list[Json]) -> int:
    return sum(result["finished"] for result in results)


def _share(name: str, subject: Subject, results: list[Json]) -> Figure:
    return Figure(name, subject.name, 100 * _finished(results) / len(results), f"% of {len(results)}")


def _figures(subject: Subject, results: list[Json]) -> Iterator[Figure]:
    yield _share("tasks finished", subject, results)
    for tool_set in TOOL_SETS:
        if of_set := [result for result in results if result["tool_set"] == tool_set]:
            yield _share(f"tasks finished, {tool_set}", subject, of_set)
    wrong = sum(result.get("wrong_change", False) for result in results)
    yield Figure("tasks with a wrong change", subject.name, 100 * wrong / len(results), f"% of {len(results)}")
    if finished := _finished(results):
        wall_s = sum(result["wall_share_s"] for result in results)
        yield Figure("time for each finished task", subject.name, wall_s / finished, "s")


def _ablations(tasks: list[Task], served: Subject, results: list[Json], options: Options) -> Iterator[Figure]:
    """Decoding is greedy, so a task in which a guard did not act cannot change without it."""
    cases = [
        (guard, task, result)
        for task, result in zip(tasks, results, strict=True)
        for guard in sorted(set(result["guards"]))
    ]
    reruns = _run([(task, _without(guard, served)) for guard, task, _ in cases], options)
    with_it, without_it = defaultdict(list), defaultdict(list)
    for (guard, _, result), rerun in zip(cases, reruns, strict=True):
        with_it[guard].append(result)
        without_it[guard].append(rerun)
    for guard in sorted(with_it):
        name, unit = f"finished where {guard} acted", f"of {len(with_it[guard])}"
        yield Figure(name, "with it", _finished(with_it[guard]), unit)
        yield Figure(name, "without it", _finished(without_it[guard]), unit)


def _without(guard: str, served: Subject) -> Subject:
    return replace(served, name=f"served-without-{guard}", headers={"X-Tandem-Guards-Off": guard})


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
        require_sandbox()
    for subject in chosen_subjects(options):
        results = _run([(task, subject) for task in tasks], options)
        yield from _figures(subject, results)
        if options.ablate and subject.name == "served":
            yield from _ablations(tasks, subject, results, options)
