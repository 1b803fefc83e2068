from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import laya
import psutil
import pytest
from typesafe_sdk import Choice, Noul, Score, TypeSafeClient

from tandem.actors.errors import RateLimitError
from tandem.api.deciding.asking import head_and_tail
from tandem.api.helpers.judge_report import judge_report
from tandem.api.rate import Rate
from tests.support.backend import call
from tests.support.server import ADMIN, AGENT, eventually, tandem, unique, user

PETS = {
    "question": "What is this about?",
    "choices": {"pets": "cats and dogs", "cars": "engines"},
    "text": "My puppy barks.",
}


def ask(server, **fields):
    return server.http.post("/v1/laya/ask", json={k: v for k, v in (PETS | fields).items() if v is not None})


@contextmanager
def decoding(server):
    body = {"messages": [user("Tell a story.")], "max_tokens": 7000, "ignore_eos": True, "stream": True}
    with server.http.stream("POST", "/v1/chat/completions", json=body) as reply:
        lines = reply.iter_lines()
        next(lines)
        yield


def test_auto_takes_the_first_model_that_suits(local):
    choice, yes_no, scale = (
        ask(local, **f).json() for f in ({}, {"choices": None}, {"choices": None, "scale": ["low", "high"]})
    )
    assert (choice["label"], choice["model"], choice["sure"]) == ("pets", "minilm", choice["p"] >= 0.8)
    assert (yes_no["model"], yes_no["yes"]) == ("self", yes_no["probs"]["yes"] > 0.5)
    assert scale["score"] == pytest.approx(scale["probs"]["1"], abs=1e-5)
    many = ask(local, text=None, texts=["x" * 5000, "short"], model="tiny").json()
    assert [(answer["read_chars"], answer["clipped"]) for answer in many["answers"]] == [(1120, True), (5, False)]
    assert head_and_tail("a" * 500 + "z" * 500, 100).count("a") == 25
    assert local.command(
        "ask", "Which?", "--choice", "pets=dogs", "--choice", "cars", stdin="A puppy."
    ).stdout.startswith("pets")


@pytest.mark.parametrize(
    "fields",
    [
        {"choices": ["one"]},
        {"choices": ["a", "a"]},
        {"scale": ["a", "b"]},
        {"text": None},
        {"question": "q" * 401},
        {"model": "gpt"},
        {"deadline_ms": 60001},
    ],
)
def test_a_bad_question_is_422(proxy, fields):
    assert ask(proxy, **fields).status_code == 422


def test_an_idle_question_waits_for_the_completion_or_gets_busy(local):
    with ThreadPoolExecutor() as pool:
        with decoding(local):
            patient, hasty = pool.submit(ask, local), ask(local, deadline_ms=500)
            assert (hasty.status_code, hasty.json()["error"]["type"], "retry-after" in hasty.headers) == (
                503,
                "busy",
                True,
            )
            assert (
                local.explain(unique("Write a poem about rain."))["decided_by"] == "minilm"
            )  # routing does not starve
            assert not patient.done()
        assert patient.result().status_code == 200


@pytest.mark.parametrize("window", ["in_decode", "any"])
def test_other_windows_answer_beside_a_completion(local, window):
    local.set_role("ask", window=window)
    with decoding(local):
        assert ask(local, model="tiny").status_code == 200


def test_each_fallback(local):
    local.set_role("ask", fallback="stale")
    ask(local, session="mine")
    with decoding(local):
        assert ask(local, deadline_ms=100).status_code == 503
        assert (
            ask(local, text="A diesel engine.", deadline_ms=100, session="mine").json().items()
            >= {"label": "pets", "stale": True}.items()
        )
        local.set_role("ask", fallback="role:classifier")
        assert ask(local, text="A diesel engine.", deadline_ms=100).json()["label"] == "cars"
    local.save("router", lambda document: document["stages"][2].update(threshold=0, latency_budget_ms=60_000))
    for fallback, decided_by in (("pass", "self"), ("skip", "default")):
        local.set_role("classifier", latency_budget_ms=0.001, fallback=fallback)
        assert local.explain(unique("Write a poem."))["decided_by"] == decided_by


def test_a_role_can_name_a_backends_model(proxy, backend):
    top = [{"token": " Yes", "logprob": -0.1}, {"token": "No", "logprob": -3.0}]
    choice = {
        "message": {"content": "Yes"},
        "finish_reason": "length",
        "logprobs": {"content": [top[0] | {"top_logprobs": top}]},
    }
    backend.script = [lambda handler: handler.send_json(200, {"choices": [choice]})]
    assert ask(proxy, choices=None).json()["error"]["type"] == "refused"
    proxy.set_role("ask", served_by="backend:up/judge")
    assert ask(proxy, choices=None).json().items() >= {"yes": True, "model": "backend:up/judge"}.items()


def test_systemone_answers_as_the_sdk_does(local, laya_folder):
    questions = {
        "kind": {"type": "choice", "instructions": "Which?", "criteria": {"a": "first", "b": None}},
        "size": {"type": "score", "instructions": "How big?", "criteria": ["small", "large"]},
        "late": {"type": "noul", "instructions": "Is it late?"},
    }
    state = {"order": 7, "note": "Delayed twice"}
    served = local.admin.post("/v1/predict", json={"state": state, "questions": questions, "model": "tiny"}).json()
    for name, expected in laya.load(str(laya_folder), device="cpu").predict(state, questions)["answers"].items():
        assert served["answers"][name].keys() == expected.keys()
        for key, value in expected.items():
            assert served["answers"][name][key] == pytest.approx(value, abs=2e-4)


@pytest.mark.parametrize("words", [5, 480, 3000])
def test_systemone_reports_a_truncated_state_as_the_sdk_does(local, laya_folder, words):
    questions = {
        "short": {"type": "noul", "instructions": "Late?"},
        "long": {"type": "noul", "instructions": "Is it late? " * 20},
    }
    body = {"state": "late " * words, "questions": questions, "model": "tiny", "deadline_ms": 60_000}
    expected = laya.load(str(laya_folder), device="cpu").predict(body["state"], questions)["usage"]
    assert expected["truncated"] == (words > 5)
    assert local.admin.post("/v1/systemone", json=body).json()["usage"] == expected


@pytest.mark.parametrize("model", ["minilm", "self"])
def test_systemone_reports_what_other_deciders_leave_unread(local, model):
    for state, truncated in (("late", []), ("late " * 500, ["late"])):
        questions = {"late": {"type": "noul", "instructions": "Is it late?"}}
        body = {"state": state, "questions": questions, "model": model, "deadline_ms": 60_000}
        usage = local.admin.post("/v1/systemone", json=body).json()["usage"]
        assert (usage["truncated"], usage["truncated_questions"]) == (bool(truncated), truncated)


def test_the_typesafe_client(local):
    client = TypeSafeClient(api_key=ADMIN, base_url=local.url)
    questions = {
        "a": Choice(instructions="Which?", criteria={"x": None, "y": "why"}),
        "b": Noul(instructions="Is it?"),
        "c": Score(criteria=["low", "high"]),
    }
    answers = client.system_one(state="Some text", questions=questions).answers
    assert answers["a"].choice in "xy"
    assert 0 <= answers["b"].noul <= 1
    assert [model.name for model in client.models.list().models] == ["minilm", "self", "tiny"]


@pytest.mark.long
def test_equivalence(laya_folder):
    done = tandem("equivalence", laya_folder)
    assert (done.returncode, "18 of 18" in done.stdout) == (0, True), done.stderr


def test_unloading_refusing_and_loading_on_first_need(local):
    before = next(d for d in local.read("deciders")["deciders"] if d["name"] == "tiny")
    assert 0 < before["resident_bytes"] <= before["peak_bytes"] <= before["claim_bytes"]
    pid = local.actor("tiny")["pid"]
    assert local.admin.post("/v1/conductor/deciders/tiny/unload").json()["state"] == "unloaded"
    eventually(lambda: not psutil.pid_exists(pid))
    local.set_role("ask", memory_claim_gib=5000)
    refusal = ask(local, model="tiny", deadline_ms=60_000).json()["error"]
    assert (refusal["type"], "5000.0 GiB" in refusal["message"]) == ("refused", True)
    local.set_role("ask", memory_claim_gib=1)
    assert ask(local, model="tiny", deadline_ms=60_000).json()["model"] == "tiny"


def test_a_driver_session_has_its_own_rate_and_one_row(proxy):
    asked = len(proxy.rows("ask"))
    assert [ask(proxy, session="run", text=None, texts=["a"] * 6).status_code for _ in range(2)] == [200, 429]
    for _ in range(2):
        proxy.http.post("/v1/laya/drive/end", json={"session": "run", "summary": {"wins": 1, "words": "private"}})
    rows = eventually(lambda: [row for row in proxy.rows("drive") if row["texts"] == 6])
    assert ([row["summary"] for row in rows], len(proxy.rows("ask"))) == ([{"wins": 1}], asked)


def test_a_rate_slides():
    now = [0.0]
    rate = Rate(3, 60, "calls", lambda: now[0])
    rate.take(2)
    now[0] = 45
    with pytest.raises(RateLimitError, match="15 s"):
        rate.take(2)
    now[0] = 60
    rate.take(3)


def test_the_judge_is_asked_in_shadow_and_may_not_act_unproven(proxy):
    before = len(proxy.rows("judge"))
    for output in ("exit code 1", "fatal: the build crashed with an error"):
        made = call("bash", command="make")
        result = {"role": "tool", "tool_call_id": made["id"], "content": output}
        proxy.chat([user("Build it."), {"role": "assistant", "tool_calls": [made]}, result], tools=AGENT)
    eventually(lambda: len(proxy.rows("judge")) == before + 1)
    assert proxy.rows("judge")[0].items() >= {"label": "failure", "structural": "failure"}.items()
    assert "may not act" in proxy.command("judge-report").stdout
    assert proxy.save("roles", lambda document: document["roles"]["tester"].update(mode="on")).status_code == 422


@pytest.mark.parametrize(
    ("right", "wrong", "unsure", "may_act"),
    [(95, 5, 200, True), (94, 6, 0, False), (29, 0, 71, False), (9, 0, 0, False)],
)
def test_the_judges_bar(right, wrong, unsure, may_act):
    kinds = [("failure", 0.9)] * right + [("clean", 0.9)] * wrong + [("clean", 0.6)] * unsure
    assert (
        judge_report([{"model": "m", "label": label, "p": p, "structural": "failure"} for label, p in kinds])["may_act"]
        == may_act
    )
