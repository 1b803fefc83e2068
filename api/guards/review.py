"""One turn's guards at work: they steer its request, and mend and judge each of its answers."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from tandem.actors.chat import ChatRequest
from tandem.api.documents.guards import GuardMode
from tandem.api.guards import run_judge
from tandem.api.guards.registry import GUARDS, STEERING
from tandem.api.guards.repair import repaired
from tandem.api.guards.situation import Situation
from tandem.api.guards.stray_calls import markup_start
from tandem.api.guards.verdict import AskAgain, KeepFirst, Proposal

MAX_CALLS_REVIEWED = 32  # an answer with more is passed on as it is

Report = Callable[[str, str], object]  # a guard's name, and what came of it


class Review:
    def __init__(self, request: ChatRequest, modes: Mapping[str, GuardMode], report: Report) -> None:
        self.situation = Situation(request)
        self._modes = modes
        self._report = report
        self._objected: set[str] = set()
        self._guards = [guard for guard in GUARDS if guard.name in modes]
        if self.situation.user_refused:
            self._stop_pushing()

    @property
    def holds_words(self) -> bool:
        return any(self._is_on(guard.name) and guard.holds_words(self.situation) for guard in self._guards)

    @property
    def output_in_doubt(self) -> str | None:
        """The text about which a guard wants a decider's word."""
        steps = self.situation.steps
        if "silent_failure" in self._modes and steps and run_judge.is_in_doubt(steps[-1]):
            return run_judge.text_to_judge(steps[-1].result)
        return None

    def steered(self) -> ChatRequest:
        request = self.situation.request
        self.situation.is_steered = True
        for name, steer in STEERING.items():
            if name in self._modes and (changed := steer(self.situation, request)) and self._acts(name, "steered"):
                request = changed
        return request

    def judge(self, proposal: Proposal, reasoning: str, *, cut: bool, last: bool) -> tuple[Proposal, AskAgain | None]:
        """The answer as mended, and why it is not to stand. A call that was cut is never touched."""
        has_call = proposal.calls or markup_start(proposal.words) is not None
        if (cut and (has_call or not proposal.words.strip())) or len(proposal.calls) > MAX_CALLS_REVIEWED:
            return proposal, None
        if "repair" in self._modes and not cut:
            mended = repaired(proposal, reasoning, self.situation.tools, wants_words=self.situation.wants_words)
            if mended != proposal and self._acts("repair", "mended"):
                proposal = mended
        for guard in self._guards:
            if guard.name in self._objected and not guard.may_insist:
                continue
            verdict = guard.judge(self.situation, proposal)
            if isinstance(verdict, KeepFirst) and self._acts(guard.name, "trimmed"):
                proposal = replace(proposal, calls=proposal.calls[: verdict.count])
            elif isinstance(verdict, AskAgain) and self._acts(guard.name, "let through" if last else "asked again"):
                self._objected.add(guard.name)
                if verdict.in_words:
                    self._stop_pushing()
                return proposal, verdict
        return proposal, None

    def _stop_pushing(self) -> None:
        self._guards = [guard for guard in self._guards if not guard.pushes_on]

    def _is_on(self, name: str) -> bool:
        return self._modes[name] == "on"

    def _acts(self, name: str, outcome: str) -> bool:
        self._report(name, outcome if self._is_on(name) else "shadow")
        return self._is_on(name)
