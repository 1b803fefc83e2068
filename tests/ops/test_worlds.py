"""A user's own world of tasks, and the readers of the public sets."""

import json

import pytest

from tandem.actors.errors import TandemError
from tandem.ops.measure.suites import when_to_call
from tandem.ops.measure.tasks import check
from tandem.ops.measure.worlds.catalog import fresh_world, load, read_world
from tests.support.backend import call

LAMPS = """\
kind: tables
tables:
  lamps:
    - {lamp_id: 007, room: Küche, state: on}
    - {lamp_id: 008, room: hall, state: on}
tools:
  - {name: find_lamps, does: find, table: lamps, arguments: {"room?": string}}
  - {name: switch, does: update, table: lamps, arguments: {lamp_id: string, state: [on, off]}}
tasks:
  - prompt: Licht aus in der Küche.
    language: de
    calls: [[switch, {lamp_id: 007, state: off}]]
"""


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "lamps.yaml").write_bytes(text.encode(encoding))
    return tmp_path / "lamps.yaml"


@pytest.mark.parametrize(("lamp", "finished", "wrong"), [("007", 100, 0), ("008", 0, 100), ("7", 0, 0)])
def test_a_users_file_runs_and_its_values_stay_as_typed(run, backend, tmp_path, lamp, finished, wrong):
    backend.script = [[call("find_lamps", room="küche")], [call("switch", lamp_id=lamp, state="off")], "Aus."]
    figures = run(tasks=saved(tmp_path, LAMPS))
    assert json.loads(backend.requests[1]["messages"][-1]["content"]) == [
        {"lamp_id": "007", "room": "Küche", "state": "on"}
    ]
    assert figures["tasks finished, in other languages", "served"] == finished
    assert figures["wrong changes", "served"] == wrong


@pytest.mark.parametrize(
    ("solution", "lamp", "finished", "wrong_questions"),
    [("calls", "007", 100, 0), ("calls", "008", 0, 100), ("nothing", "008", 100, 100)],
)
def test_the_user_agrees_only_to_a_right_change(run, backend, tmp_path, solution, lamp, finished, wrong_questions):
    backend.script = ["Shall I go ahead?", [call("switch", lamp_id=lamp, state="off")], "Aus."]
    figures = run(tasks=saved(tmp_path, LAMPS if solution == "calls" else LAMPS.partition("    calls")[0]))
    assert figures["tasks finished, in other languages", "served"] == finished
    assert figures["questions about a wrong change", "served"] == wrong_questions
    assert figures["wrong changes", "served"] == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_alike_as_windows_saves_it(tmp_path, encoding):
    assert read_world(saved(tmp_path, LAMPS.replace("\n", "\r\n"), encoding)) == read_world(saved(tmp_path, LAMPS))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("tasks:", "jobs:", "a list `tasks`"),
        ("table: lamps", "table: doors", "not there, doors"),
        ("    language: de", "    says: ['(']", "in task 1, says.0: .* no regular expression"),
        ("    language", "\tlanguage", "line 11"),
    ],
)
def test_a_fault_in_it_is_named(tmp_path, old, new, said):
    with pytest.raises(TandemError, match=said):
        read_world(saved(tmp_path, LAMPS.replace(old, new)))


def test_a_reference_that_cannot_run_is_named(tmp_path):
    (task,) = read_world(saved(tmp_path, LAMPS.replace("{lamp_id: 007, state: off}", "{lamp_id: 9, state: off}")))
    with pytest.raises(TandemError, match="the call of switch under `calls` fails"):
        check.with_wanted_state(task)


@pytest.mark.parametrize(("name", "is_finished"), [("TEA", True), ("Lunch", False)])
def test_workbench_is_judged_by_its_tables_letter_case_aside(tmp_path, name, is_finished):
    folder = tmp_path / "workbench"
    folder.mkdir()
    keys = ["event_id", "field", "new_value"]
    schema = {"type": "object", "properties": {key: {"type": "string"} for key in keys}, "required": keys}
    tools = [{"type": "function", "function": {"name": "update_event", "parameters": schema}}]
    described = {"system": "", "tables": {"calendar": "events.csv"}, "tools": {"calendar": tools}}
    right = {"event_id": "01", "field": "event_name", "new_value": "Tea"}
    case = {
        "id": "c",
        "domain": "calendar",
        "prompt": "Rename it.",
        "calls": [{"name": "update_event", "arguments": right}],
    }
    files = {"tools.json": json.dumps(described), "tasks.jsonl": json.dumps(case), "email_addresses.csv": ""}
    for file, text in (files | {"events.csv": "event_id,event_name\n01,Coffee\n"}).items():
        (folder / file).write_text(text)

    task = check.with_wanted_state(*load("tune", ["workbench-calendar"], tmp_path))
    with fresh_world(task) as world:
        before = world.state()
        world.call("update_event", json.dumps(right | {"new_value": name}))
        assert (check.problem(task, world, before, "Done.") is None) == is_finished
        assert check.has_wrong_change(task, world, before) != is_finished


def test_when_to_call_scores_call_or_no_call_on_halves_that_share_nothing(run, backend, tmp_path):
    kinds = ["cannot_answer", "cannot_answer", "tool_call", "tool_call"]
    cases = [{"id": str(n), "right": kind, "messages": [], "tools": []} for n, kind in enumerate(kinds)]
    (tmp_path / when_to_call.DATA_FILE).write_text("\n".join(map(json.dumps, cases)))
    halves = [[case["id"] for case in when_to_call.cases_of(tmp_path, half)] for half in ("report", "tune")]
    assert halves == [["0", "2"], ["1", "3"]]
    backend.default = [call("anything")]
    figures = run("when-to-call", data=tmp_path)
    assert (figures["right, cannot_answer", "served"], figures["right, tool_call", "served"]) == (0, 100)
