"""Refusals of a backend's chat route that are answered, and replies that are put right."""

import asyncio
import json
from dataclasses import replace

import pytest

from tandem.actors.chat.events import Delta, Finished, Usage
from tandem.actors.chat.request import ChatMessage, ChatRequest, ImagePart, Sampling, TextPart
from tandem.actors.errors import BackendError, ContextLengthError
from tandem.actors.settings import Settings
from tandem.api.reasoners.backend import Backend
from tandem.api.reasoners.misplaced import Misplaced
from tests.support.guards import call, chat

HISTORY = chat("Read a.py.", (call("read", path="a.py"), "x = 1"), "Thanks.")
PICTURE = ChatMessage("user").with_parts([TextPart("Look."), ImagePart("data:,")])


def ask(backend, request):
    async def run():
        up = Backend.of("up", Settings(backend={"up": backend.url}))
        await up.refresh()
        try:
            events = [event async for batch in up.generate("m", request) for event in batch]
        finally:
            await up.close()
        deltas = [event for event in events if isinstance(event, Delta)]
        return "".join(one.reasoning for one in deltas), "".join(one.content for one in deltas), up.context_tokens("m")

    return asyncio.run(run())


def refusing(status, message):
    return lambda handler: handler.send_json(status, {"error": {"message": message}})


@pytest.mark.parametrize(
    ("status", "said", "request_", "is_mended"),
    [
        (
            500,
            "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
            ChatRequest((PICTURE,)),
            lambda body: "cannot see it" in body["messages"][0]["content"][1]["text"],
        ),
        (
            400,
            "Unexpected role 'user' after role 'tool'",
            HISTORY,
            lambda body: [message["role"] for message in body["messages"]][2:] == ["tool", "assistant", "user"],
        ),
        (
            500,
            "Tool call IDs should be alphanumeric strings with length 9!",
            HISTORY,
            lambda body: (
                len(short := body["messages"][2]["tool_call_id"]) == 9
                and body["messages"][1]["tool_calls"][0]["id"] == short
            ),
        ),
        (
            400,
            '"m" does not support thinking',
            replace(HISTORY, reasoning_effort="low"),
            lambda body: "reasoning_effort" not in body,
        ),
        (
            400,
            "logprobs is not supported with tools + stream",
            replace(HISTORY, stream=True, top_logprobs=1),
            lambda body: "stream" not in body and body["logprobs"],
        ),
    ],
)
def test_a_refusal_that_names_its_cause_is_answered(backend, status, said, request_, is_mended):
    backend.script = [refusing(status, said)]
    assert ask(backend, request_)[1] == "Done."
    assert is_mended(backend.requests[1])


def test_sglangs_overflow_is_one(backend):
    backend.default = refusing(400, "Input length (9000 tokens) exceeds the maximum allowed length (8186 tokens).")
    with pytest.raises(ContextLengthError):
        ask(backend, HISTORY)


def test_tools_are_narrowed_in_the_one_way_that_all_servers_obey(backend):
    ask(backend, replace(HISTORY, tool_choice="required", allowed_tools=("read",)))
    ask(backend, replace(HISTORY, words_only=True))
    named, in_words = backend.requests
    assert ([tool["function"]["name"] for tool in named["tools"]], named["tool_choice"]) == (["read"], "required")
    assert in_words["tool_choice"] == "none"


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("content", "parted"),
    [
        ("<think>x</think>Oslo.", ("x", "Oslo.")),
        ("\n<think>\n\n</think>\n\nOslo.", ("", "Oslo.")),
        ("<thing> and <think>x</think>", ("", "<thing> and <think>x</think>")),
        (" <th", ("", " <th")),
    ],
)
def test_thoughts_that_open_the_content_are_thoughts(backend, content, parted, stream):
    backend.default = tuple(content)
    assert ask(backend, replace(HISTORY, stream=stream))[:2] == parted


@pytest.mark.parametrize(("thoughts", "words"), [(json.dumps({"a": 1}), json.dumps({"a": 1})), ("Let me see", "")])
def test_a_schemas_answer_among_the_thoughts_is_the_answer(backend, thoughts, words):
    reply = {"choices": [{"message": {"content": "", "reasoning_content": thoughts}, "finish_reason": "stop"}]}
    backend.default = lambda handler: handler.send_json(200, reply)
    assert ask(backend, ChatRequest(HISTORY.messages[:1], response_schema={"type": "object"}))[1] == words


def test_lm_studio_is_known_by_its_own_route(backend):
    loaded = {
        "key": "m",
        "max_context_length": 131072,
        "loaded_instances": [{"id": "m", "config": {"context_length": 4096}}],
    }
    backend.pages = {"/v1/models": {"data": [{"id": "m"}]}, "/api/v1/models": {"models": [loaded]}}
    assert ask(backend, replace(HISTORY, sampling=Sampling(repetition_penalty=1.2)))[2] == 4096
    assert backend.requests[0]["repeat_penalty"] == 1.2


def test_a_connection_that_closes_before_any_answer_is_tried_once_more(backend):
    backend.script = [lambda _: None]
    assert ask(backend, HISTORY)[1] == "Done."
    backend.default = lambda _: None
    with pytest.raises(BackendError):
        ask(backend, HISTORY)
    assert len(backend.requests) == 4


def parted(pieces, known, **fields):
    misplaced = Misplaced(replace(HISTORY, **fields), known)
    *deltas, _ = misplaced.put_right([*map(Delta, pieces), Finished("stop", Usage(1, 1))])
    return "".join(one.reasoning for one in deltas), "".join(one.content for one in deltas)


def test_thoughts_with_only_a_closing_tag_are_thoughts(backend):
    backend.default = "Hm.\n</think>\n\nOslo."
    assert ask(backend, HISTORY)[:2] == ("Hm.", "Oslo.")


def test_a_stream_expects_such_thoughts_for_as_long_as_the_model_writes_them():
    known, reply = {}, "Hm.</think>\nOslo."
    assert parted(reply, known, stream=True) == ("", "Hm.\nOslo.")
    assert parted(reply, known, stream=True) == ("Hm.", "Oslo.")
    assert parted("Oslo.", known, stream=True, thinking=False) == ("", "Oslo.")
    assert parted("Oslo.", known, stream=True)[1] == "Oslo."
    assert parted("Oslo.", known, stream=True) == ("", "Oslo.")


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("reply", ["Use `</think>`.", "The tag </think> ends it", "```\n</think>\n```", "a </thi"])
def test_a_closing_tag_that_is_spoken_of_stays(reply, stream):
    assert parted(reply, {}, stream=stream) == ("", reply)
    assert parted('["a</think>"]', {}, stream=stream, response_schema={}) == ("", '["a</think>"]')
