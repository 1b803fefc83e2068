"""The guards in the real server, in front of a scripted backend."""

import pytest

from tests.support.backend import call
from tests.support.server import AGENT, eventually, unique, user

DESCRIBED = "I have created hello.py for you."
WRITE = [call("write", path="hello.py", content="print(1)")]


def task():
    return unique("Create hello.py, which prints 1.")


def message(reply):
    return reply.json()["choices"][0]["message"]


def test_a_withdrawn_answer_is_never_seen_and_the_retry_only_adds_to_the_prompt(proxy, backend):
    for stream in (False, True):
        backend.script = [DESCRIBED, WRITE]
        text = proxy.chat(task(), tools=AGENT, stream=stream).text
        assert "print(1)" in text
        assert "have created" not in text
        first, retry = backend.requests[-2:]
        assert (first.get("tool_choice"), retry["tool_choice"]) == (None, "required")
        assert (retry["messages"][:-2], retry["tools"]) == (first["messages"], first["tools"])
    row = eventually(lambda: proxy.rows("guard"))[0]
    assert (row["guard"], row["outcome"], row["profile"]) == ("no_call", "asked again", "coding")
    assert 'tandem_guards_total{guard="no_call",outcome="asked again"}' in proxy.http.get("/metrics").text


def test_after_two_retries_the_client_gets_an_answer(proxy, backend):
    backend.default = [call("make_file", path="hello.py")]
    reply = proxy.chat(task(), tools=AGENT)
    assert (len(backend.requests), reply.headers["x-tandem-guards"]) == (3, "invalid_call")
    assert message(reply)["tool_calls"][0]["function"]["name"] == "make_file"


def test_if_a_retry_fails_the_answer_before_it_stands(proxy, backend):
    backend.script = [DESCRIBED, lambda handler: handler.send_json(400, {"error": {"message": "no tool_choice"}})]
    assert message(proxy.chat(task(), tools=AGENT))["content"] == DESCRIBED


@pytest.mark.parametrize(
    "how",
    [
        {"headers": {"X-Tandem": "raw"}},
        {"headers": {"X-Tandem": "shadow"}},
        {"headers": {"X-Tandem-Guards-Off": "no_call"}},
        {"tool_choice": "none"},
    ],
)
def test_the_client_can_have_the_answer_as_it_is(proxy, backend, how):
    backend.default = DESCRIBED
    assert message(proxy.chat(task(), tools=AGENT, **how))["content"] == DESCRIBED
    assert len(backend.requests) == 1


def test_a_guard_in_shadow_is_journaled_and_changes_nothing(proxy, backend):
    proxy.save("profiles", lambda document: document["profiles"]["coding"]["guards"].update(no_call="shadow"))
    assert proxy.explain(task(), tools=AGENT)["guards"]["no_call"] == "shadow"
    backend.default = DESCRIBED
    assert message(proxy.chat(task(), tools=AGENT))["content"] == DESCRIBED
    eventually(lambda: proxy.rows("guard") and proxy.rows("guard")[0]["outcome"] == "shadow")


def test_a_profile_stored_without_guards_has_them(proxy):
    proxy.save("profiles", lambda document: document["profiles"]["coding"].pop("guards")).raise_for_status()
    assert proxy.explain(task(), tools=AGENT)["guards"]["no_call"] == "on"


def test_the_answer_to_a_question_streams_at_once(proxy, backend):
    def begin(handler):
        handler.send_deltas({"content": "A shell runs commands."})
        handler.stall()

    backend.script = [begin]
    body = {"messages": [{"role": "user", "content": "What is a shell?"}], "tools": AGENT, "stream": True}
    with proxy.http.stream("POST", "/v1/chat/completions", json=body, timeout=20) as reply:
        assert any("runs commands" in line for line in reply.iter_lines())
        assert not backend.hung_up.is_set()


@pytest.mark.parametrize("opening", ["", "One moment.\n<tool_call>"])
def test_a_call_in_a_backends_text_is_streamed_as_a_call(proxy, backend, opening):
    backend.script = [tuple(opening + '{"name": "bash", "arguments": {"command": "date"}}')]
    choices = [chunk["choices"][0] for chunk in proxy.chunks(unique("What day is it?"), tools=AGENT)]
    assert "".join(choice["delta"].get("content", "") for choice in choices) == opening.removesuffix("<tool_call>")
    (made,) = [made for choice in choices for made in choice["delta"].get("tool_calls", [])]
    assert (made["function"]["name"], choices[-1]["finish_reason"]) == ("bash", "tool_calls")


def test_a_decider_judges_a_run_that_has_no_exit_code(proxy, backend):
    proxy.save("profiles", lambda document: document["profiles"]["coding"]["guards"].update(silent_failure="on"))
    made = call("bash", command="git push")

    def answer_after(output):
        backend.script = ["Done.", "It failed."]
        result = {"role": "tool", "tool_call_id": made["id"], "content": output}
        messages = [user(unique("Push.")), {"role": "assistant", "tool_calls": [made]}, result]
        return message(proxy.chat(messages, tools=AGENT))["content"]

    # On a busy machine the question may miss its budget.
    eventually(lambda: answer_after("error: failed to push some refs to 'origin'") == "It failed.")
    assert answer_after("Everything up-to-date") == "Done."


def test_a_worker_is_guarded_too(proxy, backend):
    backend.script = [[call("boom")], "I have completed it successfully.", [call("add", a=1)], "It is 2."]
    assert message(proxy.chat(unique("Go"), model="worker/lab.tester"))["content"] == "It is 2."
    assert "successfully" not in str(backend.sent)


def test_a_local_model_begins_a_task_on_a_file_by_reading_it(local):
    tools = [tool for tool in AGENT if tool["function"]["name"] != "bash"]
    reply = local.chat(unique("Change the port in app.ini to 81."), tools=tools, temperature=0, max_tokens=80)
    assert [made["function"]["name"] for made in message(reply)["tool_calls"]] == ["read"]
    assert "first_call" in reply.headers["x-tandem-guards"]


def test_a_faulty_call_that_a_guard_drew_out_gives_way_to_the_words_before_it(proxy, backend):
    backend.script = ["It cannot be done as it stands."]
    backend.default = [call("write", path="test_a.py", content="")]
    reply = proxy.chat(unique("Fix a.py without changing test_a.py."), tools=AGENT)
    assert (len(backend.requests), message(reply)["content"]) == (3, "It cannot be done as it stands.")
    assert "tool_calls" not in message(reply)
