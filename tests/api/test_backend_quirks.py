"""The ways in which real servers depart from OpenAI's format."""

import json

import pytest

from tandem.actors.chat.events import Delta
from tandem.actors.chat.request import ChatMessage, ChatRequest, ToolCall
from tandem.api.reasoners.quirks import Quirks
from tandem.api.wire.openai_chat.backend_reply import ReplyReader
from tandem.api.wire.openai_chat.client_reply import Reply
from tests.support.backend import call
from tests.support.server import AGENT, tandem, tool, unique, user

RAW = {"X-Tandem": "raw"}
HI = (ChatMessage("user", "Hi"),)


def read(*payloads):
    reader = ReplyReader()
    chunks = (p if isinstance(p, bytes) else json.dumps({"choices": [{"delta": p}]}).encode() for p in payloads)
    return [event for chunk in (*chunks, b"[DONE]") for event in reader.read(chunk)] + reader.last_events()


def message_of(*payloads):
    return Reply("m", wants_usage=False).whole(read(*payloads))["choices"][0]["message"]


def piece(index=0, **function):
    return {"tool_calls": [{"index": index, "id": 7 + index, "function": function}]}


@pytest.mark.parametrize(
    ("pieces", "calls"),
    [
        ([piece(name="a", arguments="")], [("a", "{}")]),
        ([piece(name="a", arguments="{}"), piece(name="a", arguments="")], [("a", "{}")]),
        ([piece(name="get_"), piece(name="get_weather", arguments={})], [("get_weather", "{}")]),
        ([piece(name="get_"), piece(name="weather"), piece(arguments="{}")], [("get_weather", "{}")]),
        (
            [piece(name="a"), piece(name="a", arguments='{"b": {}'), piece(name="a", arguments="}")],
            [("a", '{"b": {}}')],
        ),
        (
            [piece(name="a"), piece(1, name="b", arguments="{}"), piece(arguments='{"c": 1}')],
            [("a", '{"c": 1}'), ("b", "{}")],
        ),
    ],
)
def test_calls_are_mended(pieces, calls):
    assert [tuple(call["function"].values()) for call in message_of(*pieces)["tool_calls"]] == calls
    heads = [call for event in read(*pieces) if isinstance(event, Delta) for call in event.tool_calls if call.id]
    assert [(head.id, head.name) for head in heads] == [(str(7 + n), name) for n, (name, _) in enumerate(calls)]


def test_words_are_mended():
    infinite = (
        b'{"choices": [{"delta": {"content": "!"}, "logprobs": {"content": [{"token": "!", "logprob": -Infinity}]}}]}'
    )
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "A"}]
    message = message_of(b"ping", {"content": parts}, b"null", {"content": "\ud83d"}, {"content": "\ude00"}, infinite)
    assert (message["content"], message["reasoning_content"]) == ("A\U0001f600!", "Hm.")
    assert message_of({"refusal": "I will"}, {"refusal": " not."})["refusal"] == "I will not."


def test_a_history_is_mended_and_reasoning_goes_back_under_its_own_name():
    answer = ChatMessage("assistant", "", (ToolCall("a", "read", "{"),), reasoning="Hm.")
    request = ChatRequest((ChatMessage("system", "A"), ChatMessage("system", "B"), *HI, answer))
    system, _, sent = Quirks(reasoning_key="reasoning").body("m", request)["messages"]
    assert (system["content"], sent["reasoning"], "reasoning_content" in sent) == ("A\n\nB", "Hm.", False)
    assert json.loads(sent["tool_calls"][0]["function"]["arguments"]) == {"invalid_arguments": "{"}


@pytest.mark.parametrize(
    ("said", "keys"),
    [
        ("chat_template is not supported for Mistral tokenizers", {"max_tokens"}),
        ("Use 'max_completion_tokens' instead of 'max_tokens'", {"max_completion_tokens", "chat_template_kwargs"}),
        ("'max_tokens' or 'max_completion_tokens' is too large", {"chat_template_kwargs"}),
        ("max_tokens must be at least 16", None),
    ],
)
def test_a_refusal_changes_only_what_it_is_about(said, keys):
    quirks, request = Quirks(), ChatRequest(HI, max_tokens=9, thinking=False)
    first = quirks.body("m", request)
    again = quirks.after_refusal(first, said)
    assert quirks.body("m", request) == first
    assert (again and again.keys() - {"model", "messages"}) == keys
    if keys and "large" not in said:
        quirks.learn(first, again)
        assert quirks.body("m", request) == again


@pytest.mark.parametrize(
    "said", ["is longer than the maximum model length of 4096", "Cannot truncate prompt with n_keep (9) >= n_ctx (7)"]
)
def test_an_overflow_inside_a_stream_is_known(proxy, backend, said):
    def refuse(handler):
        handler.send_deltas()
        handler.send_event({"error": {"message": said}})

    backend.default = refuse
    assert proxy.chat("Hi", stream=True).json()["error"]["code"] == "context_length_exceeded"


def test_llama_cpps_spellings_are_taken(proxy, backend):
    wanted = {"type": "json_object", "schema": {"type": "array"}}
    proxy.chat("Hi", RAW, max_tokens=-1, logit_bias=[[5, False], [6, 1]], response_format=wanted).raise_for_status()
    sent = backend.requests[-1]
    assert ("max_tokens" in sent, sent["logit_bias"]) == (False, {"5": -100, "6": 1})
    assert sent["response_format"]["json_schema"]["schema"] == {"type": "array"}


@pytest.fixture
def listed(proxy):
    """Has the server ask the backend again."""
    return lambda: {entry["id"]: entry.get("context_length") for entry in proxy.http.get("/v1/models").json()["data"]}


def test_a_backends_models_answer_to_their_own_names(proxy, backend, listed):
    backend.pages["/v1/models"] = {"data": [{"id": "scripted", "max_model_len": 9000}, {"id": "a/b", "n_ctx": 70}]}
    assert listed().items() >= {"tandem": 9000, "scripted": 9000, "a/b": 70}.items()
    answered = [proxy.chat("Hi", model=name).json()["model"] for name in ("a/b", "gpt-4")]
    assert (answered, [sent["model"] for sent in backend.requests]) == (["a/b", "tandem"], ["a/b", "scripted"])


def test_a_backend_that_says_its_model_is_small_gets_lean_guidance(proxy, backend, listed):
    for count, is_lean in ((3 * 10**9, True), (30 * 10**9, False)):
        backend.pages["/v1/models"] = {"data": [{"id": "scripted", "meta": {"n_params": count}}]}
        listed()
        assert (proxy.explain(f"Write a Python function for {count}.", tools=AGENT)["note"] == "") == is_lean


def test_a_small_models_change_with_made_up_ids_is_withheld_turn_after_turn(proxy, backend, listed):
    backend.pages["/v1/models"] = {"data": [{"id": "scripted", "meta": {"n_params": 3 * 10**9}}]}
    listed()
    messages = [user(unique("Turn off the lights."))]
    for number in range(1, 7):
        backend.default = [call("turn_off", device_id=f"light-{number}")]
        reply = proxy.chat(messages, tools=[tool("turn_off", "device_id")])
        answer = reply.json()["choices"][0]["message"]
        assert not answer.get("tool_calls")
        messages += [answer, user("Turn off the lights.")]


def test_ollama_is_told_in_its_own_way_and_drops_nothing(proxy, backend, listed):
    backend.pages = {"/v1/models": {"data": [{"id": "scripted:latest"}]}, "/api/ps": {"models": []}}
    assert listed()["tandem"] == 4096
    fields = {"max_completion_tokens": 9, "chat_template_kwargs": {"enable_thinking": False}, "tools": AGENT}
    proxy.chat("Hi", RAW, tool_choice={"type": "function", "function": {"name": "bash"}}, **fields)
    sent = backend.requests[-1]
    assert (sent["max_tokens"], sent["reasoning_effort"], sent["tools"]) == (9, "none", AGENT[:1])
    backend.pages["/api/ps"] = {"models": [{"name": "scripted:latest", "context_length": 1000}]}
    assert listed()["tandem"] == 1000
    assert proxy.chat([user("word " * 1000)]).json()["error"]["code"] == "context_length_exceeded"


def test_a_backend_that_is_down_shows(proxy, backend, listed):
    backend.status = 502
    listed()
    assert "backend up does not answer" in proxy.http.get("/ready").json()["error"]["message"]
    assert 'tandem_actor_up{actor="backend:up"} 0.0' in proxy.http.get("/metrics").text
    done = tandem("doctor", *backend.flags, "--deciders", "none", "--port", 0)
    assert (done.returncode, "fail  backend  up does not answer" in done.stdout) == (1, True)
