"""Tunes one package: measures its text, drafts additions from its failures, and judges the best of them once."""

from dataclasses import dataclass

from tandem.actors.chat.request import Json
from tandem.ops.measure.evals.cases import Case, EvalSet
from tandem.ops.measure.evals.live_package import LivePackage
from tandem.ops.measure.evals.run import Answers, answer_all, compared
from tandem.ops.measure.tune.findings import Change

MAX_DRAFTS = 2
_FAILURES_IN_A_DRAFT = 3
_DRAFT_TOKENS = 100
_QUOTED_CHARS = 600
_ASK = (
    "A model got these tasks wrong.\n\n{failures}\n\n"
    "Write one or two short, general rules that would have prevented such mistakes. Give only the rules."
)


@dataclass(frozen=True, slots=True)
class TextTuner:
    live: LivePackage
    cases: EvalSet
    answers: Answers
    concurrency: int
    run_code: bool

    def measure(self) -> Json:
        return compared(self._run("report", self.live.note), self._run("report", ""))

    def best_change(self) -> Change | None:
        """The tuning half chooses, and the other half is asked about that one choice."""
        if not any(case.split == "tune" for case in self.cases.cases):
            return None
        today = self._run("tune", self.live.note)
        notes = {"": ""} | {draft: self._note_with(draft) for draft in self._drafts(today)}
        passed = {draft: _passed(self._run("tune", note)) for draft, note in notes.items()}
        best = max(passed, key=passed.__getitem__)
        if passed[best] <= _passed(today):
            return None
        measured = compared(self._run("report", notes[best]), self._run("report", self.live.note))
        if measured["verdict"] != "helps":
            return None
        if not best:
            return Change(self.live.name, "switch-off", f"Switch {self.live.name} off", measured)
        return Change(self.live.name, "append", f"Add a rule to {self.live.name}", measured, best)

    def _run(self, split: str, note: str) -> list[Json]:
        chosen = self.cases.chosen(split, run_code=self.run_code)
        return answer_all(self.cases, chosen, note, self.answers, concurrency=self.concurrency)

    def _note_with(self, draft: str) -> str:
        return self.live.with_text(f"{self.live.source.rstrip()}\n\n{draft}".strip()).note

    def _drafts(self, outcomes: list[Json]) -> list[str]:
        cases = self.cases.chosen("tune", run_code=self.run_code)
        failures = [_failure(case, one) for case, one in zip(cases, outcomes, strict=True) if not one["passed"]]
        drafts = []
        for number in range(min(MAX_DRAFTS, len(failures))):
            prompt = _ASK.format(failures="\n\n".join(failures[number::MAX_DRAFTS][:_FAILURES_IN_A_DRAFT]))
            drafts.append(self.answers.of(prompt, _DRAFT_TOKENS, fresh=False)["text"].strip())
        return list(filter(None, drafts))


def _passed(outcomes: list[Json]) -> int:
    return sum(outcome["passed"] for outcome in outcomes)


def _failure(case: Case, outcome: Json) -> str:
    right = case.solution or case.sql or case.tests or case.pattern or ""
    parts = {"Task": case.prompt, "Wrong answer": outcome["text"], "What was wanted": right}
    return "\n".join(f"{name}: {text[:_QUOTED_CHARS]}" for name, text in parts.items() if text)
