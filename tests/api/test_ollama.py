"""Ollama's API, through its own client."""

import base64
import json

import ollama
import pytest

from tandem.api.web.created_models import CreatedModels
from tests.support.backend import call
from tests.support.server import assistant, tool, unique, user

WEATHER = [tool("weather", "city")]


@pytest.fixture
def client(proxy):
    return ollama.Client(proxy.url)


def test_a_chat_whole_and_streamed(client, backend):
    backend.default = ("Hel", "lo.")
    options = {"temperature": 0.3, "num_predict": 9, "stop": ["x"], "num_ctx": 2048, "seed": -1}
    whole = client.chat("tandem", [user(unique("Hi."))], options=options)
    assert (whole.message.content, whole.done_reason) == ("Hello.", "stop")
    assert (whole.prompt_eval_count, whole.eval_count) == (7, 3)
    sent = backend.requests[-1]
    assert (sent["temperature"], sent["max_tokens"], sent["stop"], sent.get("seed")) == (0.3, 9, ["x"], None)
    pieces = list(client.chat("tandem:latest", [user(unique("Hi."))], stream=True))
    assert "".join(piece.message.content for piece in pieces) == "Hello."
    assert [piece.done for piece in pieces] == [False] * (len(pieces) - 1) + [True]


@pytest.mark.parametrize("stream", [False, True])
def test_calls_and_their_results_are_paired_without_ids(client, backend, stream):
    backend.script = [[call("weather", city="Oslo"), call("weather", city="Bern")], "Cold."]
    messages = [user(unique("What is the weather in Oslo and Bern?"))]
    answer = client.chat("tandem", messages, tools=WEATHER, stream=stream)
    made = [one for piece in (answer if stream else [answer]) for one in piece.message.tool_calls or ()]
    message = ollama.Message(role="assistant", content="", tool_calls=made)
    assert [one.function.arguments for one in message.tool_calls] == [{"city": "Oslo"}, {"city": "Bern"}]
    opening = backend.sent
    messages += [message, *({"role": "tool", "tool_name": "weather", "content": text} for text in ("1", "2"))]
    assert client.chat("tandem", messages, tools=WEATHER).message.content == "Cold."
    *before, calls, first, second = backend.sent
    assert before == opening
    assert [one["id"] for one in calls["tool_calls"]] == [first["tool_call_id"], second["tool_call_id"]]


def test_the_guards_act_here_too(client, backend):
    backend.script = [[call("weather")], [call("weather", city="Oslo")]]
    (made,) = client.chat("tandem", [user(unique("The weather in Oslo?"))], tools=WEATHER).message.tool_calls
    assert (made.function.arguments, len(backend.requests)) == ({"city": "Oslo"}, 2)


def test_generate_with_a_system_prompt_an_image_and_a_format(client, backend):
    backend.default = '{"a": 1}'
    image = base64.b64encode(b"\xff\xd8\xff\xe0").decode()
    answer = client.generate("tandem", unique("Look."), system="Be brief.", images=[image], format="json")
    assert json.loads(answer.response) == {"a": 1}
    assert backend.sent[0] == {"role": "system", "content": "Be brief."}
    assert backend.sent[1]["content"][0]["image_url"]["url"] == f"data:image/jpeg;base64,{image}"
    assert "response_format" in backend.requests[-1]


def test_errors_are_in_its_form(client, proxy, backend):
    with pytest.raises(ollama.ResponseError, match="There is no model 'qwen3:8b'") as refusal:
        client.chat("qwen3:8b", [user("Hi.")])
    assert refusal.value.status_code == 404
    with pytest.raises(ollama.ResponseError, match="`context` is not from this server"):
        client.generate("tandem", "Hi.", context=[1, 2])
    backend.script = [lambda handler: handler.send_deltas({"content": "Half"})]
    with pytest.raises(ollama.ResponseError):
        list(client.chat("tandem", [user(unique("Hi."))], stream=True))
    assert isinstance(proxy.http.post("/api/pull", json={}).json()["error"], str)


def test_a_body_needs_no_type_but_a_page_is_still_refused(proxy):
    body = json.dumps({"prompt": unique("Hi.")})
    reply = proxy.http.post("/api/generate", content=body, headers={"content-type": "text/plain"})
    assert (reply.status_code, reply.headers["content-type"]) == (200, "application/x-ndjson")
    assert proxy.http.post("/api/generate", content=body, headers={"origin": "https://a.example"}).status_code == 403


def test_a_backends_embeddings_and_token_arrays(proxy, client, backend):
    data = [{"index": 1, "embedding": [0, 2]}, {"index": 0, "embedding": [3, 4]}]
    backend.default = lambda handler: handler.send_json(200, {"data": data, "usage": {"prompt_tokens": 2}})
    assert client.embed("backend:up/vectors", ["a", "b"]).embeddings == [[0.6, 0.8], [0, 1]]
    assert (backend.requests[-1]["model"], backend.requests[-1]["input"]) == ("vectors", ["a", "b"])
    assert proxy.http.post("/v1/embeddings", json={"model": "backend:up/vectors", "input": "a"}).status_code == 502
    refusal = proxy.http.post("/v1/embeddings", json={"input": [[1, 2]]})
    assert (refusal.status_code, "token ids" in refusal.text) == (400, True)


def test_generate_goes_on_from_its_context(client, backend):
    backend.default = "Grüß dich."
    opening = unique("I am Ada.")
    *_, last = client.generate("tandem", opening, stream=True)
    client.generate("tandem", "Who am I?", context=last.context)
    assert [message["content"][:10] for message in backend.sent] == [opening[:10], "Grüß dich.", "Who am I?"]


def test_thoughts_as_a_message_and_a_latest_tag_are_taken_and_each_call_has_its_line(proxy, backend):
    backend.default = [call("find", word="a"), call("find", word="b")]
    messages = [user(unique("Hi.")), {"role": "thinking", "content": "Hm."}, assistant(), user("Find a and b.")]
    body = {"model": "scripted:latest", "messages": messages, "tools": [tool("find", "word")]}
    lines = map(json.loads, proxy.http.post("/api/chat", json=body).raise_for_status().text.splitlines())
    assert [len(line["message"]["tool_calls"]) for line in lines if "tool_calls" in line["message"]] == [1, 1]


def test_home_assistants_tools_reach_the_model_in_one_order(proxy, backend):
    tools = [tool("HassTurnOn", "name"), tool("GetLiveContext", "name"), tool("HassTurnOff", "name")]
    for order in (tools, tools[::-1]):
        proxy.http.post("/api/chat", json={"messages": [user(unique("Hi."))], "tools": order}).raise_for_status()
    assert backend.requests[-1]["tools"] == backend.requests[-2]["tools"]


def test_a_created_model_gives_what_a_request_leaves_open(client, proxy, backend):
    client.create("pirate", from_="tandem", system="Talk like a pirate.", parameters={"temperature": 0.3, "seed": 5})
    client.copy("pirate", "parrot")
    assert {"pirate", "parrot"} <= {model.model for model in client.list().models}
    assert "temperature 0.3" in client.show("parrot").parameters
    proxy.chat(unique("Hi."), model="parrot:latest", seed=7).raise_for_status()
    assert backend.sent[0] == {"role": "system", "content": "Talk like a pirate."}
    assert (backend.requests[-1]["temperature"], backend.requests[-1]["seed"]) == (0.3, 7)
    client.chat("pirate", [{"role": "system", "content": "Be plain."}, user(unique("Hi."))])
    assert "pirate" not in json.dumps(backend.sent)
    assert set(CreatedModels(proxy.home).by_name) == {"pirate", "parrot"}
    assert [client.delete(name).status for name in ("pirate", "parrot")] == ["success"] * 2
    with pytest.raises(ollama.ResponseError, match="has template"):
        client.create("other", from_="tandem", template="{{ .Prompt }}")


def test_a_pull_succeeds_for_what_is_here_and_downloads_only_with_leave(client):
    assert client.pull("tandem").status == "success"
    with pytest.raises(ollama.ResponseError, match="TANDEM_ALLOW_PULL"):
        client.pull("llama3.2")
