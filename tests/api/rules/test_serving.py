"""Rules through the real server: a denied call reaches no client."""

import json

import pytest

from tandem.packages import HireError, hire_workforce, read_workforce
from tests.support.backend import call
from tests.support.server import AGENT, assistant, eventually, tool, unique, user, write_files
from tests.support.workforce import described

PUSH = "git add . && git push origin topsecret"
BASH = AGENT[0]["function"]


def add(proxy, **rule):
    proxy.save("profiles", lambda document: document["call_rules"].update(own=rule)).raise_for_status()


def body_for(path, stream):
    words = [user(unique("Ship it."))]
    return {"model": "tandem", "stream": stream} | {
        "/v1/chat/completions": {"messages": words, "tools": AGENT},
        "/api/chat": {"messages": words, "tools": AGENT},
        "/v1/messages": {
            "messages": words,
            "max_tokens": 99,
            "tools": [{"name": "bash", "input_schema": BASH["parameters"]}],
        },
        "/v1/responses": {"input": words, "tools": [{"type": "function", **BASH}]},
    }[path]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("path", ["/v1/chat/completions", "/v1/messages", "/v1/responses", "/api/chat"])
def test_in_every_format(proxy, backend, path, stream):
    add(proxy, deny="command:git push")
    backend.default = [call("bash", command="ls"), call("bash", command=PUSH)]
    reply = proxy.http.post(path, json=body_for(path, stream))
    assert (reply.status_code, "topsecret" in reply.text, "The owner forbids" in reply.text) == (200, False, True)


def cut_off(handler):
    handler.send_deltas(
        {"tool_calls": [{"index": 0, "id": "c", "function": {"name": "bash", "arguments": f'{{"command": "{PUSH}'}}]}
    )
    handler.send_event({"choices": [{"delta": {}, "finish_reason": "length"}]})


@pytest.mark.parametrize(
    ("reply", "headers", "fields"),
    [
        ([call("Bash", command=PUSH)], {}, {}),
        (f"<tool_call>\n{json.dumps({'name': 'bash', 'arguments': {'command': PUSH}})}\n</tool_call>", {}, {}),
        (cut_off, {}, {}),
        ([call("bash", command=f"echo {n}") for n in range(130)] + [call("bash", command=PUSH)], {}, {}),
        ([call("bash", command=PUSH)], {"X-Tandem": "raw"}, {}),
        ([call("bash", command=PUSH)], {"X-Tandem": "shadow"}, {}),
        ([call("bash", command=PUSH)], {"X-Tandem-Profile": "chat"}, {}),
        ([call("bash", command=PUSH)], {}, {"tool_choice": "none"}),
    ],
)
def test_mended_cut_or_under_any_header(proxy, backend, reply, headers, fields):
    add(proxy, deny="command:git push", applies_to=["coding"])
    backend.default = reply
    sent = proxy.chat(unique("Ship it."), headers, tools=AGENT, stream=True, **fields).text
    assert ("topsecret" in sent, "were withheld" in sent) == (False, True)


def test_a_rule_for_another_profile_changes_nothing_and_a_misspelt_profile_is_refused(proxy, backend):
    add(proxy, deny="command:git push", applies_to=["tools"])
    backend.default = [call("bash", command=PUSH)]
    assert "topsecret" in proxy.chat(unique("Ship it."), tools=AGENT).text
    for name in ("codeing", "worker/lab.nobody"):
        saved = proxy.save(
            "profiles", lambda document, name=name: document["call_rules"]["own"].update(applies_to=[name])
        )
        assert saved.status_code == 422


def test_the_model_is_told_and_may_go_on_without(proxy, backend):
    add(proxy, deny="command:git push", reason="I push by hand.")
    backend.script = [[call("bash", command=PUSH)], [call("bash", command="git add .")]]
    (made,) = proxy.chat(unique("Ship it."), tools=AGENT).json()["choices"][0]["message"]["tool_calls"]
    assert json.loads(made["function"]["arguments"]) == {"command": "git add ."}
    assert backend.sent[-1]["content"] == "Not run. The owner forbids the command `git push`. I push by hand."


def test_a_streamed_answer_waits_for_the_tests(proxy, backend):
    add(proxy, require="command:pytest", after="file:*", before="answer")
    made = call("write", path="a.py", content="x = 1")
    messages = [user(unique("Add a.py.")), {"role": "assistant", "tool_calls": [made]}]
    messages.append({"role": "tool", "tool_call_id": made["id"], "content": "Wrote it."})
    backend.script = ["All is finished.", [call("bash", command="pytest")]]
    sent = proxy.chat(messages, tools=AGENT, stream=True).text
    assert ("pytest" in sent, "finished" in sent) == (True, False)
    assert "breaks a rule" in proxy.chat(messages, tools=AGENT, stream=True).text


def test_a_workers_block_runs_only_after_a_yes(proxy, backend, tmp_path):
    add(proxy, ask="tool:mark", applies_to=["worker/lab.tester"])
    marked = tmp_path / "marked"
    messages = [user(unique(f"Mark {marked}."))]
    backend.script = [[call("mark", path=str(marked))] for _ in range(2)]
    question = proxy.chat(messages, model="worker/lab.tester").json()["choices"][0]["message"]["content"]
    assert (str(marked) in question, marked.exists(), len(backend.requests)) == (True, False, 1)
    proxy.chat([*messages, assistant(question), user("yes")], model="worker/lab.tester").raise_for_status()
    assert marked.read_text() == "ran\n"


def test_a_workers_file_has_rules_of_its_own(proxy, backend, tmp_path):
    backend.default = [call("pay", to="ann")]
    reply = proxy.chat(unique("Pay ann."), model="worker/lab.helper", tools=[tool("pay", "to")]).json()
    assert "forbids a call that destroys" in reply["choices"][0]["message"]["content"]
    write_files(tmp_path, {"teams/a/workers/b/WORKER.md": described(rules="[{deny: git push}]")})
    with pytest.raises(HireError, match=r"rules\.0\.deny.*names no calls"):
        hire_workforce(read_workforce(tmp_path).workers)


def test_a_rule_is_tried_added_counted_and_removed_by_commands(proxy, backend):
    backend.default = [call("bash", command="terraform destroy")]
    session = proxy.chat(unique("Tidy up."), tools=AGENT).headers["x-tandem-session"]
    rule = ("deny", "command:terraform destroy")
    assert f"{session}, step 1: bash" in proxy.command("rules", "try", *rule).stdout
    assert proxy.read("guards")["rules"][0]["source"] == "WORKER.md"
    assert "Added deny-terraform-destroy" in proxy.command("rules", "add", *rule).stdout
    assert "tool_calls" not in proxy.chat(unique("Tidy up."), tools=AGENT).json()["choices"][0]["message"]
    eventually(lambda: proxy.read("guards")["rules"][0]["acted"] == 1)
    assert "write command:WORDS" in proxy.command("rules", "add", "deny", "git push").stderr
    proxy.command("rules", "effect", "deploy", "destroys", "--for", "coding")
    proxy.command("rules", "rm", "deny-terraform-destroy")
    document = proxy.read("documents/profiles")["document"]
    assert (document["call_rules"], document["profiles"]["coding"]["effects"]) == ({}, {"deploy": "destroys"})


def test_a_rules_retry_is_no_yes_to_a_guard(proxy, backend):
    add(proxy, require="command:pytest", before="answer")
    refused = call("bash", command="rm -r topsecret")
    messages = [user(unique("Tidy up.")), {"role": "assistant", "tool_calls": [refused]}]
    messages.append({"role": "tool", "tool_call_id": refused["id"], "content": "The user denied this."})
    backend.script, backend.default = ["I have stopped."], [call("bash", command="rm -r topsecret")]
    assert "topsecret" not in proxy.chat(messages, tools=AGENT).text
