import re

import pytest

from tests.support.backend import Handler, call
from tests.support.server import assistant, eventually, tool, unique, user

TESTER = "worker/lab.tester"
UNGUARDED = {"X-Tandem-Guards-Off": "invalid_call, repeated_call, false_success"}


def result_of(proxy, backend, made):
    backend.script = [[made], "Over."]
    assert proxy.chat(unique("Go"), UNGUARDED, model=TESTER).json()["choices"][0]["message"] == assistant("Over.")
    return backend.sent[-1]["content"]


def test_workers_are_models_and_an_unused_one_costs_no_process(proxy, backend):
    assert "worker/lab.helper" in [model.id for model in proxy.sdk.models.list()]
    proxy.chat("Hello", model="worker/lab.helper")
    assert proxy.actor("worker/lab.helper") is None
    proxy.chat("Hello", model=TESTER)
    assert backend.sent[0] == {"role": "system", "content": "Team words.\n\nWorker words.\n\nPackage words."}
    assert "for people only" not in str(backend.requests)
    assert proxy.chat("Hello", model="worker/lab.nobody").status_code == 404


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        (call("add", a=2, b=3), '{"sum":5}'),
        (call("later"), "from a coroutine"),
        (call("judge"), "dog"),
        (call("add", a="two"), "did not run. a: Input should be a valid integer"),
        (call("boom"), "ValueError: no luck"),
        (call("flood"), "the limit is 8000"),
        (call("rm"), "you have no tool named rm"),
        (call("hang"), "timed out after 3 s"),
    ],
)
def test_whatever_a_block_does_the_model_is_told(proxy, backend, made, expected):
    assert expected in result_of(proxy, backend, made)


def failed_block_calls(proxy):
    found = re.search(r'^tandem_block_calls_total{outcome="error"} (.+)$', proxy.http.get("/metrics").text, re.M)
    return float(found[1])


def test_a_block_that_kills_its_process_ran_once_and_the_worker_goes_on(proxy, backend, tmp_path):
    failed_before = failed_block_calls(proxy)
    assert "process died" in result_of(proxy, backend, call("die", path=str(tmp_path / "log")))
    assert result_of(proxy, backend, call("add", a=1)) == '{"sum":2}'
    assert (tmp_path / "log").read_text() == "ran\n"
    assert failed_block_calls(proxy) == failed_before + 1
    eventually(lambda: proxy.rows("block")[0].items() >= {"worker": "lab.tester", "tool": "add", "ok": True}.items())


def test_a_clients_retry_does_not_run_a_block_again(proxy, backend, tmp_path):
    backend.script = [[call("mark", path=str(tmp_path / "log"))], lambda handler: handler.send_json(500, {})]
    prompt = unique("Mark it")
    assert [proxy.chat(prompt, model=TESTER).status_code for _ in range(2)] == [502, 200]
    assert (backend.sent[-1]["content"], (tmp_path / "log").read_text()) == ("marked", "ran\n")


def test_what_was_looked_up_and_a_relevant_skill_are_there_on_the_next_turn(proxy, backend):
    backend.script = [[call("add", a=40, b=2)], ("It is ", "42.")]
    messages = [user(unique("How much flour for sourdough bread?"))]
    answer = "".join(chunk["choices"][0]["delta"].get("content", "") for chunk in proxy.chunks(messages, model=TESTER))
    before = backend.sent
    assert "Let it rise twice." in before[1]["content"]
    proxy.chat([*messages, assistant(answer), user("And for more sourdough bread?")], model=TESTER)
    assert backend.sent == [*before, assistant("It is 42."), user("And for more sourdough bread?")]


def test_the_clients_tools_go_back_to_it_and_a_clash_fails_the_turn(proxy, backend):
    backend.script = [[call("add", a=1), theirs := call("weather", city="Oslo")]]
    choice = proxy.chat(unique("Go"), model=TESTER, tools=[tool("weather", "city")]).json()["choices"][0]
    assert (choice["message"]["tool_calls"], choice["finish_reason"]) == ([theirs], "tool_calls")
    for reply in (
        proxy.chat("Go", model=TESTER, tools=[tool("add", "a")]),
        proxy.chat("Go", model="worker/lab.varied"),
    ):
        assert "two tools named 'add'" in reply.json()["error"]["message"]


def test_a_delegate_gets_none_of_its_callers_tools(proxy, backend):
    backend.script = [
        [call("delegate", worker="lab.helper", task="Count.")],
        [call("add", a=1)],
        "Three.",
        "It said three.",
    ]
    proxy.chat(unique("Go"), model=TESTER)
    assert "tools" not in backend.requests[1]
    assert "you have no tool named add" in backend.requests[2]["messages"][-1]["content"]
    assert backend.sent[-1]["content"] == "Three."


def test_the_loop_has_a_limit_and_stops_when_the_client_leaves(proxy, backend):
    backend.default = lambda _: [call("add", a=1)]
    assert proxy.chat(unique("Go"), UNGUARDED, model=TESTER).json()["choices"][0]["finish_reason"] == "length"
    assert len(backend.requests) == 4
    backend.script = [[call("add", a=1)], Handler.stall]
    with proxy.http.stream(
        "POST", "/v1/chat/completions", json={"model": TESTER, "messages": [user(unique("Go"))], "stream": True}
    ):
        assert backend.stalled.wait(20)
    assert backend.hung_up.wait(10)


def test_a_block_whose_client_left_is_recorded_and_not_run_again(proxy, backend, tmp_path):
    log, messages = tmp_path / "log", [user(unique("Go"))]
    backend.script = [[call("slow", path=str(log))], [call("slow", path=str(log))]]
    with proxy.http.stream(
        "POST", "/v1/chat/completions", json={"model": TESTER, "messages": messages, "stream": True}
    ):
        eventually(log.exists)
    eventually(lambda: proxy.read("overview")["in_flight"] == 0)
    proxy.chat(messages, model=TESTER)
    assert [message["content"] for message in backend.sent if message["role"] == "tool"] == ["at last"] * 2
    assert log.read_text() == "ran\n"


def test_one_users_results_never_reach_another(proxy, backend):
    messages = [user(unique("Go"))]
    backend.script = [[call("add", a=1)], "Done."]
    proxy.chat(messages, model=TESTER, user="kim")
    proxy.chat([*messages, assistant(), user("More")], model=TESTER, user="lee")
    assert "tool" not in [message["role"] for message in backend.sent]
