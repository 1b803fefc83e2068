"""OpenAI's responses, completions and embeddings, through its official SDK."""

import numpy as np
import openai
import pytest
from openai.types.responses import Response

from tests.support.backend import call
from tests.support.server import eventually, unique, user

pytestmark = pytest.mark.filterwarnings("ignore:deprecated")  # the SDK's word on completions

SHELL = {"type": "function", "name": "exec_command", "parameters": {"properties": {"cmd": {"type": "string"}}}}
PATCH = {"type": "custom", "name": "patch", "format": {"type": "grammar", "syntax": "lark", "definition": "start: X"}}
GROUP = {"type": "namespace", "name": "mcp__docs", "description": "", "tools": [{"type": "function", "name": "get"}]}
TOOLS = [SHELL, PATCH, GROUP, {"type": "web_search"}]


def respond(server, streamed, **fields):
    if not streamed:
        return server.sdk.responses.create(model="tandem", **fields)
    events = list(server.sdk.responses.create(model="tandem", stream=True, **fields))
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert [e.item for e in events if e.type == "response.output_item.done"] == events[-1].response.output
    return events[-1].response


@pytest.mark.parametrize("streamed", [False, True])
def test_each_kind_of_tool_goes_there_and_back(proxy, backend, streamed):
    calls = [call("exec_command", cmd="ls"), call("patch", input="a\nb"), call("mcp__docs__get")]
    backend.script = [calls, ("All ", "seen.")]
    history = [{"role": "developer", "content": "Two."}, user(unique("Hello"))]
    first = respond(proxy, streamed, input=history, tools=TOOLS, instructions="One.")
    shell, patch, get = first.output
    assert (shell.arguments, patch.input, get.namespace, get.name) == ('{"cmd": "ls"}', "a\nb", "mcp__docs", "get")
    assert "start: X" in str(backend.requests[0]["tools"])
    results = [{"type": f"{item.type}_output", "call_id": item.call_id, "output": "ok"} for item in first.output]
    second = respond(proxy, streamed, input=[*history, *first.output, *results], tools=TOOLS, instructions="One.")
    assert (second.output_text, second.status, second.usage.total_tokens) == ("All seen.", "completed", 10)
    assert (backend.sent[0]["content"], backend.sent[2]["tool_calls"]) == ("One.\n\nTwo.", calls)
    eventually(lambda: proxy.rows("turn")[0]["hosted_tools_left_out"] == ["web_search"])


def test_the_sdk_follows_a_stream_with_reasoning(proxy, backend):
    def thinks(handler):
        handler.send_deltas({"reasoning": "Hm."}, {"content": "A"}, {"content": "B"})
        handler.wfile.write(b"data: [DONE]\n\n")

    backend.script = [thinks]
    with proxy.sdk.responses.stream(model="tandem", input="Hi") as stream:
        response = stream.get_final_response()
    assert (response.output[0].summary[0].text, response.output_text) == ("Hm.", "AB")
    Response.model_validate(proxy.http.post("/v1/responses", json={"input": "Hi"}).json())


def test_codex_is_a_coding_agent_and_its_class_is_the_users(proxy, backend):
    rules = user("# AGENTS.md instructions for /p\n\n<INSTRUCTIONS>Write a poem about the sea.</INSTRUCTIONS>")
    body = {"input": [rules, user(unique("Write a Python function that sorts."))], "tools": [SHELL]}
    reply = proxy.http.post("/v1/responses", json=body, headers={"user-agent": "codex_exec/0.177"})
    assert (reply.headers["x-tandem-profile"], reply.headers["x-tandem-class"]) == ("coding", "code_edit")
    note = backend.requests[0]["messages"][-1]["content"]
    assert ("In Codex" in note, "cannot write files" in note) == (True, False)


def test_what_is_refused_and_a_stream_that_fails(proxy, backend):
    with pytest.raises(openai.BadRequestError, match="stores no responses"):
        respond(proxy, False, input="Hi", previous_response_id="resp_1")
    backend.script = [lambda handler: handler.send_deltas({"content": "Half"})]
    *_, last = proxy.sdk.responses.create(model="tandem", input="Hi", stream=True)
    assert (last.type, "broke off" in last.response.error.message) == ("response.failed", True)


def test_a_local_model_is_cut_and_overflows(local):
    cut = respond(local, True, input="Tell a long story.", max_output_tokens=3)
    assert (cut.status, cut.incomplete_details.reason) == ("incomplete", "max_output_tokens")
    with pytest.raises(openai.BadRequestError, match="maximum context length"):
        respond(local, False, input="word " * 9000)
    failed = respond(local, True, input="word " * 9000)
    assert (failed.status, failed.error.code) == ("failed", "context_length_exceeded")


@pytest.mark.parametrize("streamed", [False, True])
def test_a_client_searches_for_tools_itself_in_a_compacted_chat(proxy, backend, streamed):
    search = {"type": "tool_search", "execution": "client", "parameters": {"properties": {"query": {"type": "string"}}}}
    backend.script = [[call("tool_search", query="docs")], [call("get")]]
    history = [{"type": "compaction", "encrypted_content": "gAAAA"}, user(unique("Hello"))]
    (asked,) = respond(proxy, streamed, input=history, tools=[search]).output
    assert (asked.type, asked.execution, asked.arguments) == ("tool_search_call", "client", {"query": "docs"})
    found = {"type": "tool_search_output", "call_id": asked.call_id, "execution": "client", "tools": [GROUP]}
    (made,) = respond(proxy, streamed, input=[*history, asked, found], tools=[search]).output
    assert (made.namespace, made.name) == ("mcp__docs", "get")
    assert "mcp__docs__get" in backend.sent[-1]["content"]


def test_a_text_is_continued_as_it_is(local):
    fields = {"model": "tandem", "prompt": "one, two, three,", "temperature": 0, "max_tokens": 3}
    whole = local.sdk.completions.create(**fields, logprobs=1)
    assert (whole.choices[0].text, whole.usage.prompt_tokens) == (" four, five", 6)
    assert whole.choices[0].logprobs.tokens == [" four", ",", " five"]
    assert "".join(c.choices[0].text for c in local.sdk.completions.create(**fields, stream=True)) == " four, five"


def test_a_backend_continues_a_text(proxy, backend):
    choice = {"text": " b", "finish_reason": "stop"}
    backend.script = [
        lambda handler: handler.send_json(200, {"choices": [choice]} if "chat" not in handler.path else {})
    ]
    assert proxy.sdk.completions.create(model="tandem", prompt="a").choices[0].text == " b"
    assert backend.requests == [{"model": "scripted", "prompt": "a", "max_tokens": 16}]


def test_embeddings_read_the_whole_text_or_refuse_it(proxy):
    filler = "word " * 300
    texts = ["A dog barks.", "The puppy is loud.", "Interest rates fell.", f"{filler}cats", f"{filler}tax law"]
    dog, puppy, rates, cats, law = (
        np.array(e.embedding) for e in proxy.sdk.embeddings.create(model="minilm", input=texts).data
    )
    assert (dog.shape, dog @ puppy > dog @ rates + 0.3, np.allclose(cats, law)) == ((384,), True, False)
    with pytest.raises(openai.BadRequestError, match="Input 1 has 602 tokens"):
        proxy.sdk.embeddings.create(model="minilm", input=["a", filler * 2])
    with pytest.raises(openai.NotFoundError, match="minilm"):
        proxy.sdk.embeddings.create(model="text-embedding-3-small", input="a")
