"""The chat API on a real model, through the `openai` SDK."""

import contextlib
import json

import httpx
import jsonschema
import openai
import pytest

from tests.support.server import AGENT, assistant, eventually, tool, unique, user

ENDLESS = {"messages": [user("Tell a story.")], "max_tokens": 7000, "ignore_eos": True, "temperature": 1}
CITY = {
    "type": "object",
    "properties": {"city": {"enum": ["Oslo", "Rome"]}, "days": {"type": "integer", "minimum": 1, "maximum": 9}},
    "required": ["city", "days"],
}
TRIP = [
    {"type": "function", "function": {"name": "book", "parameters": CITY}},
    {"type": "function", "function": {"name": "wait"}},
]


def create(server, prompt="What is the capital of France?", **fields):
    return server.sdk.chat.completions.create(
        **{"model": "tandem", "messages": [user(prompt)], "temperature": 0, "max_tokens": 16} | fields
    )


def running(server):
    return 'tandem_queue_requests{actor="llm",state="running"} 0.0' not in server.http.get("/metrics").text


def test_streamed_and_whole_answers_agree(local):
    whole, chunks = create(local), list(create(local, stream=True))
    assert "Paris" in whole.choices[0].message.content
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == whole.choices[0].message.content
    assert all(chunk.usage is None for chunk in chunks)
    *_, last = create(local, stream=True, stream_options={"include_usage": True})
    assert (last.choices, last.usage.completion_tokens) == ([], whole.usage.completion_tokens)


def test_sampling_fields(local):
    first, again, other = (
        create(local, "Tell a story.", temperature=1.2, seed=seed).choices[0].message.content for seed in (1, 1, 2)
    )
    assert first == again != other
    assert "Paris" not in create(local, stop=["Par"]).choices[0].message.content
    cut = create(local, "Tell a story.", max_tokens=None, max_completion_tokens=3, extra_body={"unheard_of": 1})
    assert (cut.choices[0].finish_reason, cut.usage.completion_tokens) == ("length", 3)
    assert create(local, max_tokens=65536, stop=".").choices[0].finish_reason == "stop"


def test_logprobs_spell_the_answer(local):
    choice = create(local, logprobs=True, top_logprobs=3).choices[0]
    assert "".join(entry.token for entry in choice.logprobs.content) == choice.message.content
    assert all(
        len(e.top_logprobs) == 3 and e.top_logprobs[0].logprob == e.logprob <= 0 for e in choice.logprobs.content
    )


@pytest.mark.parametrize("choice", ["required", {"type": "function", "function": {"name": "book"}}])
def test_a_forced_call_is_valid_even_at_135m(local, choice):
    with local.sdk.chat.completions.stream(
        model="tandem", messages=[user("Book Rome.")], tools=TRIP, tool_choice=choice, seed=3
    ) as stream:
        answer = stream.get_final_completion().choices[0]
    assert answer.finish_reason == "tool_calls"
    assert len({call.id for call in answer.message.tool_calls}) == len(answer.message.tool_calls)
    for call in answer.message.tool_calls:
        jsonschema.validate(
            json.loads(call.function.arguments), {"book": CITY, "wait": {"maxProperties": 0}}[call.function.name]
        )


def test_a_response_format_is_enforced_and_a_cut_call_is_no_call(local):
    answer = create(
        local, response_format={"type": "json_schema", "json_schema": {"name": "t", "schema": CITY}}, max_tokens=50
    )
    jsonschema.validate(json.loads(answer.choices[0].message.content), CITY)
    cut = create(local, tools=TRIP, tool_choice="required", max_tokens=8).choices[0]
    assert (cut.finish_reason, cut.message.tool_calls) == ("length", None)
    assert create(local, tools=TRIP, tool_choice="none").choices[0].message.tool_calls is None


def test_histories_as_clients_send_them(local):
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "system", "content": [{"type": "text", "text": "Very."}]},
        {
            "role": "user",
            "content": [{"type": "text", "text": "Look \ud83d"}, {"type": "image_url", "image_url": {"url": "data:,"}}],
        },
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "1", "type": "function", "function": {"name": "bash", "arguments": "{oops"}}],
        },
        {"role": "tool", "tool_call_id": "1", "content": ""},
        {"role": "assistant"},
        user("And?"),
    ]
    body = json.dumps({"messages": messages, "tools": [tool("bash", "command")], "max_tokens": 2})
    assert (
        local.http.post("/v1/chat/completions", content=body, headers={"content-type": "application/json"}).status_code
        == 200
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"n": 2},
        {"temperature": 9},
        {"max_tokens": 0},
        {"messages": []},
        {"tool_choice": "required"},
        {"logit_bias": {"99999999": 1}},
        {"response_format": {"type": "json_schema", "json_schema": {"schema": {"type": "nonsense"}}}},
    ],
)
@pytest.mark.parametrize("stream", [False, True])
def test_what_cannot_be_honoured_is_a_400_that_names_the_field(local, fields, stream):
    reply = local.http.post("/v1/chat/completions", json={"messages": [user("Hello")], "stream": stream} | fields)
    assert (reply.status_code, reply.json()["error"]["param"]) == (400, next(iter(fields)))


def test_an_overflow_is_what_clients_compact_on(local):
    with pytest.raises(openai.BadRequestError, match="maximum context length") as refusal:
        create(local, "word " * 9000, stream=True)
    assert refusal.value.code == "context_length_exceeded"


def test_a_guided_second_turn_reads_only_its_new_tokens(local):
    local.save("packages", lambda document: document["packages"]["coding"].update(text="Think first. " * 40))
    messages = [user(unique("Write a Python function that sorts a list."))]
    at_once = {"X-Tandem-Guards-Off": "small_jobs"}  # which would answer the first turn itself
    first, raw = (
        local.chat(messages, headers, tools=AGENT, max_tokens=4) for headers in (at_once, {"X-Tandem": "raw"})
    )
    assert first.headers["x-tandem-class"] == "code_edit"
    assert first.json()["usage"]["prompt_tokens"] > raw.json()["usage"]["prompt_tokens"] + 100
    second = local.chat([*messages, assistant(), user("Now add tests.")], at_once, tools=AGENT, max_tokens=4).json()[
        "usage"
    ]
    assert second["prompt_tokens_details"]["cached_tokens"] >= first.json()["usage"]["prompt_tokens"]


@pytest.mark.parametrize("stream", [False, True])
def test_an_abandoned_request_frees_the_model(local, stream):
    with (
        contextlib.suppress(httpx.ReadTimeout),
        local.http.stream("POST", "/v1/chat/completions", json=ENDLESS | {"stream": stream}, timeout=1),
    ):
        eventually(lambda: running(local))
    eventually(lambda: local.rows("turn")[0]["outcome"] == "cancelled" and not running(local), 10)


def test_past_the_queue_is_503_and_a_waiting_stream_is_kept_alive(local):
    with contextlib.ExitStack() as stack:
        replies = [
            stack.enter_context(local.http.stream("POST", "/v1/chat/completions", json=ENDLESS | {"stream": True}))
            for _ in range(7)
        ]
        assert [reply.status_code for reply in replies] == [200] * 6 + [503]
        assert "retry-after" in replies[-1].headers
        assert next(replies[5].iter_lines()) == ": keep-alive"
    eventually(lambda: not running(local))


def test_the_terminal_chat_shows_class_and_packages(proxy):
    done = proxy.command("chat", "--max-tokens", 5, stdin="Write a Python function that adds two numbers.\n")
    assert "[class: code_edit; packages: coding-answer]" in done.stdout


def test_the_list_of_models_and_the_start_up_line_say_how_the_model_runs(local):
    (model,) = local.http.get("/v1/models").json()["data"]
    assert (model["dialect"], model["sees_images"]) == ("built-in", False)
    assert model["runner"] in ("native", "packed")
    eventually(lambda: f"{model['runner']} runner, built-in dialect, text only" in local.log.read_text())
