"""What shows whether a change is right: the request's example and the nearest tests, run before it and after it."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from tandem.api.checks.jobs import prompts
from tandem.api.checks.jobs.desk import Desk, Purpose
from tandem.api.checks.jobs.project import Project
from tandem.api.checks.jobs.search import counts_in, uses_command
from tandem.api.code import examples, testing
from tandem.api.code.examples import ExampleRun
from tandem.api.code.languages import is_a_test, language_of
from tandem.api.code.places import Place
from tandem.api.code.ranking import code_names_in, names_in
from tandem.api.code.rewriting import code_blocks
from tandem.api.code.testing import TestRun
from tandem.api.reading.results import Step
from tandem.api.reading.terms import terms_of

_MAX_EXAMPLES = 3
_MAX_FAILURES, _MAX_FAILURES_TOLD = 60, 2
# A rewritten loop may never end, and not every client has a time limit.
_LIMITED = '(ulimit -t 120 2>/dev/null; {}) 2>&1; echo "Exit code: $?"'


@dataclass(frozen=True, slots=True)
class Run:
    step: Step

    @property
    def line(self) -> str:
        opening, closing = _LIMITED.split("{}")
        return self.step.content.removeprefix(opening).removesuffix(closing)

    @property
    def tests(self) -> TestRun:
        return TestRun.read(self.step.result.output, has_passed=self.step.exit_code == 0)

    @property
    def example(self) -> ExampleRun:
        return ExampleRun.read(shlex.split(self.line)[-1], self.step.result.output)


async def run(desk: Desk, purpose: Purpose, line: str) -> Run | None:
    """None if there is no such command, or if it was not let run."""
    steps = await desk.look(purpose, [desk.command(purpose, _LIMITED.format(line))] if line else [])
    return Run(steps[0]) if steps and not steps[0].result.is_denied and steps[0].outcome != "running" else None


def _shows_the_request(example: ExampleRun, request: str) -> bool:
    """It fails by a wrong result, or by an error that the request names or implies, and not by a slip of its own."""
    kind, _, said = example.error.partition(":")
    if example.holds or not kind or "AssertionError" in kind or kind in request:
        return bool(said) and not example.holds
    lacks = re.findall(r"(?:name|attribute|argument) '(\w+)'|(\w+)\(\) takes|(\w+) is not (?:defined|a function)", said)
    return any(
        "".join(groups) in code_names_in(request) or (groups[0] in names_in(request) and "argument" in said)
        for groups in lacks
    )


async def failing_example(desk: Desk, project: Project, places: Sequence[Place]) -> Run | None:
    for seed in range(_MAX_EXAMPLES if examples.can_have_one(places, project.files[places[0].path]) else 0):
        line = ""
        if desk.is_up_to_date:
            asked = prompts.giving_an_example(places, project.files[places[0].path], project.request, seed)
            (block, *_) = code_blocks(prompts.whole_answer(asked, await desk.helpers.write(asked))) or [""]
            line = examples.command_for(block, [place.path for place in places], project.findings.top_names)
        if (before := await run(desk, "demo", line)) and _shows_the_request(before.example, project.request):
            return before
    return None


def nearest_tests(uses: Sequence[str], path: str) -> list[str]:
    """Among the files that use a name, with those named after the file first."""
    stem = posixpath.basename(path).partition(".")[0].strip("_")
    tests = [
        one
        for one in dict.fromkeys(uses)
        if is_a_test(one) and language_of(one) is language_of(path) and "conftest" not in one
    ]
    return sorted(tests, key=lambda test: stem not in posixpath.basename(test))


async def files_using(desk: Desk, names: Sequence[str]) -> list[str]:
    steps = await desk.look("near", [desk.command("near", uses_command(names))])
    return [path for step in steps for path in counts_in(step.result.output)]


async def first_test_run(desk: Desk, project: Project, path: str, uses: Sequence[str]) -> Run | None:
    """None if the project's tests do not run here."""
    tests = nearest_tests(uses, path)
    for has_pytest in (True, False):
        line = testing.command_for(path, tests, project.findings.top_names, has_pytest=has_pytest)
        before = await run(desk, "test", line)
        if not before or "No module named pytest" not in before.step.result.output:
            break
    return before if before and before.tests.has_run else None


@dataclass(frozen=True, slots=True)
class Verdict:
    fault: str = ""  # for the model, and for the user
    facts: tuple[str, ...] = ()  # what was run, and how it went


@dataclass(frozen=True, slots=True)
class Trial:
    example: Run | None
    tests: Run | None
    subject: str = ""  # the names that the job is about
    is_to_mend: bool = True  # otherwise the tests need only go as before

    @property
    def failures(self) -> dict[str, str]:
        """Of the tests before the change, unless so many fail, or so few can start, that the cause lies elsewhere."""
        failed = self.tests.tests.failures if self.tests and self.is_to_mend else {}
        failed = {
            name: said for name, said in failed.items() if "ModuleNotFound" not in said and "ImportError" not in said
        }
        return failed if len(failed) <= _MAX_FAILURES else {}

    @property
    def own_failures(self) -> dict[str, str]:
        """Those whose names are about the job. Another test may fail for reasons of its own."""
        terms = terms_of(self.subject) - terms_of("test")
        return {name: said for name, said in self.failures.items() if terms & terms_of(name.partition("::")[2] or name)}

    @property
    def can_show_success(self) -> bool:
        return bool(self.example or self.own_failures)

    @property
    def facts(self) -> list[str]:
        facts = [f"The test {name} fails: {said}" for name, said in self.own_failures.items()][:_MAX_FAILURES_TOLD]
        if self.example:
            facts.append(f"This must pass:\n{self.example.example.code}\nIt fails now: {self.example.example.error}")
        return facts

    async def verdict(self, desk: Desk) -> Verdict:
        """The project's own tests count for more than an example, which the model has written."""
        facts, is_mended = [], False
        if self.tests:
            if not (after := await run(desk, "test", self.tests.line)):
                return Verdict("the tests could not be run again")
            if broken := after.tests.broken_since(self.tests.tests):
                return Verdict(f"it breaks {broken[0]}")
            is_mended = bool(self.failures.keys() - after.tests.failures.keys())
            for name in sorted(self.own_failures.keys() & after.tests.failures.keys()):
                return Verdict(f"{name} still fails: {after.tests.failures[name]}")
            command = self.tests.line.removeprefix("COLUMNS=300 ")
            mended = f", and {len(self.tests.tests.failures)} failed before" if is_mended else ""
            facts.append(f"I ran `{command}`: {after.tests.summary or 'it ended as before'}{mended}.")
        if self.example:
            again = await run(desk, "demo", self.example.line)
            if again and again.example.holds:
                facts.append(f"This example failed before, and holds now:\n```\n{again.example.code}\n```")
            elif is_mended:
                facts.append(
                    f"This example still fails, though it may be wrong itself:\n```\n{self.example.example.code}\n```"
                )
            else:
                return Verdict(f"the example still fails: {again.example.error if again else 'it could not be run'}")
        return Verdict(facts=tuple(facts))
