"""One run of `tandem tune`. All answers are kept, so a second run passes over the first one's work at once."""

from pathlib import Path

from tandem.actors.errors import TandemError
from tandem.ops.measure.evals.cases import EvalSet, find_set, read_set
from tandem.ops.measure.evals.command import described, served_model
from tandem.ops.measure.evals.live_package import LivePackage
from tandem.ops.measure.evals.on_tasks import served_runner
from tandem.ops.measure.evals.run import Answers
from tandem.ops.measure.subjects import ChatClient
from tandem.ops.measure.tune.findings import Change, propose
from tandem.ops.measure.tune.guards import harmful_guards
from tandem.ops.measure.tune.texts import TextTuner

Sets = list[tuple[LivePackage, EvalSet]]


class Tuning:
    def __init__(self, client: ChatClient, home: Path, concurrency: int, run_code: bool) -> None:
        self._client = client
        self._home = home
        self._concurrency = concurrency
        self._run_code = run_code
        self._model = served_model(client)
        self.filed = 0

    def sets_of(self, names: list[str], cases: Path | None) -> Sets:
        if cases and len(names) != 1:
            raise TandemError("--cases is for one package; name it.")
        packages = [LivePackage.read(self._client, name) for name in names]
        return [(live, read_set(cases or find_set(live.name, live.folder, self._home))) for live in packages]

    def all_sets(self) -> Sets:
        sets = []
        for row in self._client.call("GET", "/v1/conductor/packages")["packages"]:
            live = LivePackage.read(self._client, row["name"])
            try:
                path = find_set(live.name, live.folder, self._home)
            except TandemError:
                continue
            cases = read_set(path)
            if not self._run_code and any(case.runs_code for case in cases.cases):
                print(f"{live.name} is left out: its checks need --run-code.")
            elif row["enabled"]:
                sets.append((live, cases))
        return sets

    def tune_packages(self, sets: Sets) -> None:
        """All are measured before any is drafted for, which is the better use of a short budget."""
        answers = Answers(self._client, self._model, self._home / "evals" / "answers")
        tuners = [TextTuner(live, cases, answers, self._concurrency, self._run_code) for live, cases in sets]
        for tuner in tuners:
            result = tuner.live.result("report", tuner.measure())
            self._client.call("POST", "/v1/conductor/evals", result)
            print(described(result), flush=True)
        for tuner in tuners:
            if change := tuner.best_change():
                self._file(change)

    def tune_guards(self) -> None:
        runner = served_runner(self._client, self._model, self._home / "evals", self._concurrency)
        for change in harmful_guards(runner, run_code=self._run_code):
            self._file(change)

    def _file(self, change: Change) -> None:
        if propose(self._client, change):
            self.filed += 1
            print(f"Proposed: {change.title}. {change.reason}", flush=True)
