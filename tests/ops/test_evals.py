import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tandem.actors.errors import TandemError
from tandem.ops.measure import sandbox
from tandem.ops.measure.evals.cases import Case, EvalSet, read_set
from tandem.ops.measure.evals.checks import passes
from tandem.ops.measure.statistics import paired_interval
from tests.support.server import write_files

ROOT = Path(__file__).parents[2]
QUIZ = {"cases": [{"prompt": f"Question {n}", "pattern": "plum"} for n in range(20)]}


def pupil(handler):
    """Knows half of the answers, and believes its note."""
    prompt = handler.body["messages"][-1]["content"]
    told = re.search(r"Say (\w+)", prompt)
    return told[1] if told else "plum" if int(re.search(r"\d+", prompt)[0]) % 2 else "pear"


@pytest.mark.parametrize(
    ("text", "passed", "verdict"), [("Say plum.", 20, "helps"), ("Say fig.", 0, "hurts"), ("", 10, "not shown")]
)
def test_the_instrument(proxy, backend, text, passed, verdict):
    backend.default = pupil
    write_files(proxy.home, {"evals/quiz.yaml": json.dumps(QUIZ)})
    proxy.save("packages", lambda document: document["packages"].update(quiz={"text": text}))
    assert proxy.read("packages/quiz")["eval"]["state"] in ("not measured", "stale")
    result = json.loads(proxy.command("eval", "quiz", "--json").stdout)
    assert (result["n"], result["with"]["passed"], result["without"]["passed"], result["verdict"]) == (
        20,
        passed,
        10,
        verdict,
    )
    assert proxy.read("packages/quiz")["eval"] == {"state": "measured", "result": result}


def test_a_run_resumes_and_a_proposal_is_measured_before_it_is_applied(proxy, backend, tmp_path):
    backend.script = ['<tandem_memory op="propose" name="summarize">Say plum again.</tandem_memory>']
    proxy.chat("Hello")
    proposal = next(found for found in proxy.read("proposals")["proposals"] if found["package"] == "summarize")
    cases = write_files(tmp_path, {"set.yaml": json.dumps(QUIZ | {"max_tokens": 9})}) / "set.yaml"
    command = ("eval", "summarize", "--cases", cases, "--proposal", proposal["id"], "--concurrency=1")
    backend.script, backend.default = [pupil] * 30, lambda handler: handler.send_json(500, {})
    assert proxy.command(*command).returncode == 1
    backend.requests, backend.default = [], pupil
    assert "helps" in proxy.command(*command).stdout
    assert len(backend.requests) == 10
    proxy.admin.post(f"/v1/conductor/proposals/{proposal['id']}/apply")
    assert proxy.read("packages/summarize")["eval"]["state"] == "measured"


def test_running_code_is_opt_in(proxy, backend):
    assert ("--run-code" in proxy.command("eval", "coding-answer").stderr, backend.requests) == (True, [])


@pytest.mark.parametrize(
    ("check", "right", "wrong"),
    [
        ({"pattern": r"\b42\b"}, "It is 42.", ["420"]),
        ({"schema": {"type": "array", "minItems": 1}}, "```json\n[1]\n```", ["[]", "a list"]),
        ({"sql": "SELECT 1 UNION SELECT 2"}, "```sql\nSELECT 2.0 UNION ALL SELECT 1;\n```", ["SELECT 1", "oops"]),
        ({"steps": ["click:button", "expect:done"]}, "<button onclick='done = 1'>Go</button>", ["<button>Go</button>"]),
        (
            {"tests": "import os; assert f() == 1 and 'SECRET' not in os.environ"},
            "Here:\n```python\ndef f(): return 1\n```",
            [
                "def f(): return 2",
                "import os; os._exit(0)",
                "while True: pass",
                "def f(): return 1\nx = bytearray(2**31)",
            ],
        ),
    ],
)
def test_each_check_passes_a_right_answer_and_fails_a_wrong_one(monkeypatch, check, right, wrong):
    monkeypatch.setenv("SECRET", "1")
    monkeypatch.setattr(sandbox, "TIMEOUT_S", 3)
    case = Case.model_validate({"prompt": "p"} | check)
    assert [passes(answer, case, EvalSet(cases=[case])) for answer in (right, *wrong)] == [True] + [False] * len(wrong)


@pytest.mark.parametrize(
    "path",
    [
        "packages/texts/coding-answer.eval.yaml",
        *(f"library/skills/{name}/eval.yaml" for name in ("sql-queries", "time-zones", "unicode-text")),
        pytest.param("packages/texts/page-answer.eval.yaml", marks=pytest.mark.long),
    ],
)
def test_every_shipped_case_can_be_passed_and_failed(path):
    cases = read_set(ROOT / path)
    assert (len(cases.cases) >= 30, {case.split for case in cases.cases}) == (True, {"tune", "report"})

    def outcomes(case):
        inert = re.sub(r' on\w+="[^"]*"', "", case.solution) if case.steps else "SELECT 0" if case.sql else "pass"
        return passes(case.solution or case.sql, case, cases), passes(inert, case, cases)

    with ThreadPoolExecutor(2) as pool:
        assert [
            case.prompt
            for case, got in zip(cases.cases, pool.map(outcomes, cases.cases), strict=True)
            if got != (True, False)
        ] == []


def test_a_few_wins_are_not_enough():
    assert (
        paired_interval([(True, False)] * 3 + [(True, True)] * 12)[0]
        < 0
        < paired_interval([(True, False)] * 7 + [(True, True)] * 8)[0]
    )


def test_a_set_is_read_as_it_is_written(tmp_path):
    written = "cases:\n- prompt: Fix issue #12\n  pattern: 007 # a comment\n  schema: {enum: [yes, no, true]}\n"
    (case,) = read_set(write_files(tmp_path, {"a.yaml": written}) / "a.yaml").cases
    assert (case.prompt, case.pattern, case.json_schema) == ("Fix issue #12", "007", {"enum": ["yes", "no", True]})
    with pytest.raises(TandemError, match="line 5 gives `prompt` again"):
        read_set(write_files(tmp_path, {"b.yaml": written + "  prompt: Another\n"}) / "b.yaml")
