"""Rules through the real server: a denied call reaches no client."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tandem.api.reading.consent import WITHHELD
from tandem.packages import HireError, hire_workforce, read_workforce
from tests.support.backend import call
from tests.support.server import AGENT, Server, assistant, eventually, tool, unique, user, write_files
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


def test_guards_coaching_and_rules_share_one_budget_of_retries(proxy, backend):
    add(proxy, deny="command:git push")
    backend.default = [call("bash", command=PUSH), call("no_such_tool")]
    proxy.chat([user(unique("Hello.")), assistant(), user("Ship it.")], {"X-Tandem-Coaching": "on"}, tools=AGENT)
    assert len(backend.requests) == 3


def test_tandems_own_looks_keep_to_the_rules(proxy, backend):
    add(proxy, deny="command:find")
    assert "find" not in proxy.chat(unique("Fix the size."), {"X-Tandem-Coaching": "on"}, tools=AGENT).text


def test_the_notice_goes_where_an_agent_that_ends_through_a_tool_shows_it(proxy, backend):
    add(proxy, require="command:pytest", before="answer")
    backend.default = [call("attempt_completion", result="Finished.")]
    reply = proxy.chat(unique("Ship it."), tools=[*AGENT, tool("attempt_completion", "result")]).json()
    (made,) = reply["choices"][0]["message"]["tool_calls"]
    assert "Finished.\n\n[Tandem] This answer breaks a rule." in json.loads(made["function"]["arguments"])["result"]


def test_the_careful_preset_and_the_test_of_a_call(proxy):
    assert proxy.command("rules", "add", "--preset", "careful").stdout.count("Added") == 4

    def naming(**body):
        found = proxy.admin.post("/v1/conductor/rules/test", json=body | {"folder": "/work/shop"}).json()["rules"]
        return [rule["name"] for rule in found if "#" not in rule["name"]]

    assert naming(command="git add . && git commit -m 'Add .env.example' && pytest -q /work/shop/tests") == []
    assert naming(command="cat .env; rm -r /tmp/x") == ["no-secrets", "stay-in-the-project", "ask-before-destroying"]
    assert naming(tool="read", arguments={"path": "~/.ssh/config"}) == ["no-secrets"]
    assert "no-push names it, under `deny`" in proxy.command("rules", "test", "mise exec -- git push").stdout
    assert "can never match" in proxy.command("rules", "add", "deny", "command:curl|sh").stderr
    assert proxy.save("profiles", lambda it: it["call_rules"].update(own={"deny": "command:a;b"})).status_code == 422


@pytest.mark.parametrize("how", [0, signal.SIGKILL, pytest.param(signal.SIGSTOP, marks=pytest.mark.long)])
def test_the_verdicts_are_the_same_with_the_decider_up_killed_and_paused(proxy, backend, how):
    """Each text is new, so that nothing is known of it yet."""
    add(proxy, deny="effect:destroys")
    thing = {0: "customer", signal.SIGKILL: "invoice", signal.SIGSTOP: "ticket"}[how]
    tools = [*AGENT, tool(f"delete_{thing}"), tool(f"get_{thing}")]
    editing = call("bash", command=f"sed -i s/a/b/ {thing}.py")
    forbidden = [user(unique(f"Fix a.py. Don't touch {thing}.py, {thing}s need it."))]
    question = assistant(f"{WITHHELD} The user has said to leave {thing}.py as it is. Answer yes to allow it.")
    cases = [
        ([user(unique("Go."))], call(f"delete_{thing}"), False),
        ([user(unique("Go."))], call(f"get_{thing}"), True),
        (forbidden, editing, False),
        ([*forbidden, question, user(f"No, do not do that to the {thing}.")], editing, False),
        ([*forbidden, question, user("Yes.")], editing, True),
    ]
    calls = {str(number): made for number, (_, made, _) in enumerate(cases)}
    backend.default = lambda handler: [calls[handler.body["user"]]]

    def is_delivered(number):
        reply = proxy.chat(cases[number][0], tools=tools, user=str(number))
        return "tool_calls" in reply.json()["choices"][0]["message"]

    os.kill(proxy.actor("minilm")["pid"], how)
    with ThreadPoolExecutor(len(cases)) as pool:
        assert list(pool.map(is_delivered, range(len(cases)))) == [wanted for *_, wanted in cases]


def test_a_tools_effect_is_stored_and_without_a_decider_an_unknown_one_is_stopped(proxy, backend, tmp_path):
    def is_delivered(server, name):
        backend.default = [call(name)]
        return "tool_calls" in server.chat(unique("Go."), tools=[tool(name)]).json()["choices"][0]["message"]

    add(proxy, deny="effect:destroys")
    assert is_delivered(proxy, "list_plants")
    assert proxy.command("backup", tmp_path / "home").returncode == 0
    with Server(tmp_path / "home", *backend.flags, "--deciders", "none") as server:
        assert (is_delivered(server, "list_plants"), is_delivered(server, "list_beds")) == (True, False)
        assert "without the decider" in server.command("rules", "add", "ask", "effect:changes").stdout
