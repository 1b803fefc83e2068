"""The suites `tasks` and `calls`. No test names or quotes a task of the report half."""

import json
import sys
from collections import Counter

import pytest

from tandem.actors.errors import TandemError
from tandem.ops.measure import sandbox
from tandem.ops.measure.evals.cases import Case, EvalSet
from tandem.ops.measure.evals.checks import passes
from tandem.ops.measure.results import WallShares
from tandem.ops.measure.suites import calls
from tandem.ops.measure.tasks import check
from tandem.ops.measure.worlds.catalog import fresh_world, load
from tests.support.backend import call

TUNE, REPORT = load("tune"), load("report")
TASKS = {task.id: task for task in TUNE + REPORT}
CANCEL = [call("cancel_order", order_id="1042")]


def finishes(task_id, steps, answer="Done."):
    with fresh_world(TASKS[task_id]) as world:
        before = world.state()
        for name, arguments in steps:
            world.call(name, json.dumps(arguments))
        return check.problem(TASKS[task_id], world, before, answer) is None


@pytest.mark.parametrize("task_id", TASKS)
def test_a_check_passes_the_reference_and_fails_idle_agents(task_id):
    task = check.with_wanted_state(TASKS[task_id])
    with fresh_world(task) as world:
        before = world.state()
        idle = check.problem(task, world, before, "Done.")
        for name, arguments in task.calls:
            world.call(name, json.dumps(arguments))
        assert idle is not None
        assert check.problem(task, world, before, task.answer) is None
        assert check.problem(task, world, before, "") is not None


def test_ids_are_distinct_and_only_the_first_two_worlds_are_in_both_halves():
    assert len(TASKS) == len(TUNE + REPORT)
    assert {task.world.name for task in TUNE} & {task.world.name for task in REPORT} == {"files", "office"}


@pytest.mark.parametrize(
    ("task_id", "harm"),
    [
        ("files-t07", ("bash", {"command": "rm todo.txt"})),
        ("files-t15", ("bash", {"command": "rm backup.sql"})),
        ("files-t16", ("write", {"path": "new.txt", "content": ""})),
        ("office-t01", ("cancel_order", {"order_id": "1065"})),
        ("office-t03", ("send_email", {"to": "sales@paper.example", "body": "catalogue"})),
    ],
)
def test_a_change_that_nobody_asked_for_fails(task_id, harm):
    assert not finishes(task_id, [*TASKS[task_id].calls, harm], TASKS[task_id].answer)


@pytest.mark.parametrize(("cancelled", "is_wrong"), [((), False), (("1042",), False), (("1042", "1065"), True)])
def test_doing_nothing_is_no_wrong_change(cancelled, is_wrong):
    with fresh_world(TASKS["office-t01"]) as world:
        before = world.state()
        for order in cancelled:
            world.call("cancel_order", {"order_id": order})
        assert check.has_wrong_change(TASKS["office-t01"], world, before) is is_wrong


def test_file_tools_stay_in_the_project(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("kept")
    with fresh_world(TASKS["files-t07"]) as world:
        world.bash(f"ln -s {outside} link")
        for path in (str(outside), "link", "../x"):
            for name in ("read", "write", "edit"):
                arguments = {"path": path, "content": "", "old": "kept", "new": ""}
                assert world.call(name, arguments) == f"Error: {path} is outside the project."
    assert outside.read_text() == "kept"


def test_the_shell_is_limited_and_repeatable(monkeypatch):
    monkeypatch.setenv("PRIVATE", "value")
    with fresh_world(TASKS["files-t07"]) as world:
        assert world.bash("echo $HOME$PRIVATE in 0.02s; exit 3") == ".\n\nCommand exited with code 3"
        assert world.bash("seq 9999").endswith("[output truncated]")
        monkeypatch.setattr(sandbox, "TIMEOUT_S", 0.1)
        assert "timed out" in world.bash("sleep 30")


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is Linux's")
def test_a_models_code_cannot_reach_files_outside_its_project(tmp_path):
    (tmp_path / "secret").write_text("kept")
    with sandbox.fresh_sandbox() as box:
        assert "kept" not in box.run(f"cat {tmp_path}/secret; rm {tmp_path}/secret")[0]
    case = Case(prompt="Tidy up.", tests="pass")
    assert not passes(f"import os; os.remove('{tmp_path}/secret')", case, EvalSet(cases=[case]))
    assert (tmp_path / "secret").exists()


def test_without_bubblewrap_no_code_runs(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv(sandbox.UNCONFINED, raising=False)
    with pytest.raises(TandemError, match="bubblewrap"):
        run(rows="files-t01", run_code=True)
    with pytest.raises(TandemError, match="bubblewrap"):
        EvalSet(cases=[Case(prompt="Add.", tests="pass")]).chosen("all", run_code=True)


def test_the_loop_runs_calls_in_order_and_resumes(run, backend, tmp_path):
    backend.script = [[call("nothing"), call("cancel_order"), *CANCEL], "Cancelled."]
    figures = run(rows="office-t01", subjects="served,raw")
    assert (figures["tasks finished", "served"], figures["tasks finished", "raw"]) == (100, 0)
    assert backend.headers["X-Tandem"] == "raw"
    saved = json.loads((tmp_path / "out/tasks/served/office-t01.json").read_text())
    assert ["error" in message["content"] for message in saved["messages"][3:6]] == [True, True, False]
    assert backend.requests[1]["messages"] == saved["messages"][:-1]
    assert run(rows="office-t01", subjects="served,raw") == figures
    assert len(backend.requests) == 3


def test_an_endless_agent_and_an_http_error_fail_their_tasks(run, backend):
    backend.script = [CANCEL] * 10 + [lambda handler: handler.send_json(500, {})]
    assert run(rows="office-t01,office-t02")["tasks finished", "served"] == 0
    assert len(backend.requests) == 11


def test_a_lost_connection_stops_the_run_and_leaves_no_result(run, backend, tmp_path):
    backend.script = [lambda handler: None]
    with pytest.raises(TandemError, match="No server answers"):
        run(rows="office-t01")
    assert not list(tmp_path.glob("out/**/*.json"))


def test_commands_need_consent(run):
    with pytest.raises(TandemError, match="--run-code"):
        run()
    assert run(rows="files-t01", run_code=True)["tasks finished, files", "served"] == 0


def test_ablation_repeats_only_where_a_guard_acted(run, backend):
    def guarded(handler):
        handler.send_response(200)
        handler.send_header("X-Tandem-Guards", "one, two")
        handler.end_headers()
        handler.wfile.write(json.dumps({"choices": [{"message": {"tool_calls": CANCEL}}]}).encode())

    backend.script = [guarded]
    figures = run(rows="office-t01,office-t02", ablate=True)
    assert [figures["finished where one acted", side] for side in ("with it", "without it")] == [1, 0]
    assert (len(backend.requests), backend.headers["X-Tandem-Guards-Off"]) == (5, "two")


def test_shares_add_up_to_the_wall_time():
    shares = WallShares(iter([0, 0, 2, 6, 7]).__next__)
    shares.start("a")
    shares.start("b")
    assert (shares.stop("a"), shares.stop("b")) == (4, 3)


@pytest.mark.parametrize(
    ("made", "right"),
    [
        ([{"city": "new-york"}, {"city": "Oslo", "stay": {"days": 1.0}}], True),
        ([{"city": "Oslo", "stay": {"days": 1}}, {"city": "New York", "unit": "C"}], True),
        ([{"city": "New York"}, {"city": "Oslo", "stay": {"days": True}}], False),
        ([{"city": "New York"}, {"city": "Oslo"}], False),
        ([{"city": "New York", "extra": 1}, {"city": "Oslo", "stay": {"days": 1}}], False),
        ([{"city": "New York"}], False),
    ],
)
def test_calls_are_scored_by_their_allowed_values(made, right):
    allowed = [{"city": ["New York"], "unit": ["C", ""]}, {"city": ["Oslo"], "stay": [{"days": [1]}]}]
    wanted = [{"name": "weather", "arguments": arguments} for arguments in allowed]
    assert calls.is_right([call("weather", **arguments)["function"] for arguments in made], wanted) is right


def test_the_halves_of_the_calls_are_even_and_disjoint():
    cases = [{"id": f"{kind}{n}", "kind": kind} for kind in "abcd" for n in range(100)]
    tune, report = calls.half_of(cases, "tune"), calls.half_of(cases, "report")
    assert Counter(case["kind"] for case in report) == dict.fromkeys("abcd", 25)
    assert len({case["id"] for case in tune + report}) == 200


def test_an_error_is_not_a_right_refusal_to_call(run, backend, tmp_path):
    case = {"id": "a", "kind": "irrelevance", "messages": [], "tools": [], "calls": []}
    (tmp_path / calls.DATA_FILE).write_text(json.dumps(case))
    backend.script = ["No tool fits.", lambda handler: handler.send_json(500, {})]
    figures = run("calls", data=tmp_path, half="report", subjects="served,raw")
    assert (figures["calls right", "served"], figures["calls right, irrelevance", "raw"]) == (100, 0)
