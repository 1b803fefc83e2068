"""From a client's body to the neutral request, and from there to a backend's."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.actors.chat.request import (
    ChatMessage,
    ChatRequest,
    ImagePart,
    OtherPart,
    Sampling,
    TextPart,
    Tool,
    ToolCall,
)
from tandem.api.conductor.history import read_history, without_images
from tandem.api.wire.openai_chat.backend_request import backend_body
from tandem.api.wire.openai_chat.body import ChatBody
from tandem.api.wire.openai_chat.client_request import read_request


def read(body):
    return read_request(ChatBody.model_validate(body), body)


def objects(required=None, /, **optional):
    required = {key: st.just(v) if isinstance(v, str) else v for key, v in (required or {}).items()}
    return st.fixed_dictionaries(required, optional=optional)


def tuples(elements, **sizes):
    return st.lists(elements, max_size=3, **sizes).map(tuple)


def maybe(values):
    return st.none() | values


NAMES = ("read", "write", "bash")
AUDIO = {"type": "input_audio", "input_audio": {"data": "AAAA", "format": "wav"}}

texts = st.text("ab \n", max_size=4)
words = st.text("ab \n", min_size=1, max_size=4)
names = st.sampled_from(NAMES)
shares = st.sampled_from([0.0, 0.5, 1.0])
counts = st.integers(1, 20)
schemas = st.sampled_from([{}, {"type": "object"}, {"type": "object", "required": ["a"]}])
efforts = maybe(st.sampled_from(["none", "low", "high"]))
unknown = st.sampled_from([None, 0, "x", {"type": "ephemeral"}])

sent_parts = st.one_of(
    objects({"type": st.sampled_from(["text", "input_text"]), "text": texts}, cache_control=unknown),
    objects({"type": "refusal", "refusal": words}),
    objects({"type": "image_url", "image_url": objects({"url": words}, detail=unknown)}, uuid=unknown),
    st.just(AUDIO),
)
sent_content = maybe(texts | st.lists(sent_parts, max_size=3))
sent_calls = objects(
    {"type": "function", "function": objects({"name": names, "arguments": texts}, signature=unknown)},
    id=maybe(texts),
    extra_content=unknown,
)
sent_messages = st.one_of(
    objects(
        {"role": st.sampled_from(["system", "developer", "user", "tool", "function"])},
        content=sent_content,
        tool_call_id=maybe(texts),
        name=unknown,
    ),
    objects(
        {"role": "assistant"},
        content=sent_content,
        tool_calls=maybe(st.lists(sent_calls, max_size=2)),
        reasoning_content=maybe(texts),
        reasoning=unknown,
    ),
)


def sent_tool(name):
    function = objects({"name": name}, description=maybe(texts), parameters=maybe(schemas), strict=unknown)
    return objects({"type": "function", "function": function}, cache_control=unknown)


@st.composite
def bodies(draw):
    body = draw(
        objects(
            {"model": "m", "messages": st.lists(sent_messages, min_size=1, max_size=3)},
            temperature=maybe(shares),
            top_p=maybe(shares),
            top_k=maybe(counts),
            min_p=maybe(shares),
            repetition_penalty=maybe(counts),
            presence_penalty=maybe(shares),
            frequency_penalty=maybe(shares),
            logit_bias=maybe(objects(**{"7": shares})),
            seed=maybe(st.integers(0, 2)),
            stop=maybe(words | st.lists(words, max_size=2)),
            ignore_eos=maybe(st.booleans()),
            logprobs=maybe(st.booleans()),
            stream=maybe(st.booleans()),
            parallel_tool_calls=maybe(st.booleans()),
            tool_choice=maybe(st.sampled_from(["auto", "none"])),
            reasoning_effort=efforts,
            chat_template_kwargs=maybe(objects(enable_thinking=maybe(st.booleans()), style=unknown)),
            response_format=st.one_of(
                st.none(),
                objects({"type": st.sampled_from(["text", "json_object"])}),
                objects({"type": "json_schema", "json_schema": objects({"schema": schemas}, name=words)}),
            ),
            user=maybe(texts),
            n=st.just(1),
            mirostat=unknown,
        )
    )
    limit = st.just(draw(counts))
    body |= draw(objects(max_tokens=limit, max_completion_tokens=limit))
    if body.get("logprobs"):
        body |= draw(objects(top_logprobs=st.integers(0, 2)))
    if body.get("stream"):
        body["stream_options"] = {"include_usage": True}
    if draw(st.booleans()):
        body["tools"] = [draw(sent_tool(name)) for name in NAMES]
        body |= draw(objects(tool_choice=st.just("required")))
    return body


parts = st.builds(TextPart, texts) | st.builds(ImagePart, words) | st.just(OtherPart("audio clip", AUDIO))
plain_messages = st.one_of(
    st.builds(ChatMessage, st.sampled_from(["system", "user", "tool"]), texts, tool_call_id=texts),
    st.builds(
        ChatMessage, st.just("assistant"), texts, tuples(st.builds(ToolCall, texts, names, texts)), reasoning=texts
    ),
)
messages = plain_messages | st.builds(ChatMessage.with_parts, plain_messages, tuples(parts))
samplings = st.builds(
    Sampling,
    temperature=maybe(shares),
    top_p=maybe(shares),
    top_k=maybe(counts),
    min_p=maybe(shares),
    repetition_penalty=maybe(counts),
    presence_penalty=shares,
    frequency_penalty=shares,
    logit_bias=st.sampled_from([(), ((7, 1.0),)]),
    seed=maybe(st.integers(0, 2)),
)


@st.composite
def requests(draw):
    request = ChatRequest(
        draw(tuples(messages, min_size=1)),
        response_schema=draw(maybe(schemas)),
        sampling=draw(samplings),
        max_tokens=draw(maybe(counts)),
        stop=draw(tuples(words)),
        ignore_eos=draw(st.booleans()),
        top_logprobs=draw(maybe(st.integers(0, 2))),
        thinking=draw(maybe(st.booleans())),
        user=draw(maybe(texts)),
        stream=draw(st.booleans()),
    )
    if request.thinking is not None:
        request = replace(request, reasoning_effort=draw(efforts))
    if draw(st.booleans()):
        request = replace(
            request,
            tools=tuple(Tool(name, draw(texts), draw(schemas)) for name in NAMES),
            tool_choice=draw(st.sampled_from(["auto", "none", "required"])),
            parallel_tool_calls=draw(st.booleans()),
        )
    return request


@given(requests())
def test_a_request_of_the_servers_own_loses_nothing(request):
    assert read(backend_body("m", request)) == request


@given(bodies())
def test_an_unchanged_request_goes_on_as_it_was_sent(body):
    assert backend_body("m", read(body)) == body


@given(bodies(), requests())
def test_nothing_that_travels_beside_a_field_overrides_it(body, wanted):
    sent = read(body)
    beside = sent.messages[0]
    messages = tuple(replace(m, extra=beside.extra, spelling=beside.spelling) for m in wanted.messages)
    changed = replace(wanted, messages=messages, extra=sent.extra, spelling=sent.spelling)
    written = backend_body("m", changed)
    assert read(written) == wanted
    assert written.get("mirostat") == body.get("mirostat")


def test_only_unknown_keys_travel_beside_the_request():
    options = {"enable_thinking": False, "style": "terse"}
    message = {"role": "user", "content": "Hi", "name": "kim"}
    request = read({"messages": [message], "seed": 1, "mirostat": 2, "chat_template_kwargs": options})
    assert request.extra == {"mirostat": 2, "chat_template_kwargs": {"style": "terse"}}
    assert request.messages[0].extra == {"name": "kim"}


CAT = ImagePart("data:,cat")
LOOK = ChatMessage("user").with_parts([TextPart("Look", {"cache_control": 1}), CAT])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LOOK.text.replace("Look", "See"), (TextPart("See"), CAT)),
        (f"{LOOK.text}\n\nBe brief.", (TextPart("Look"), CAT, TextPart("\nBe brief."))),
        ("No picture", (TextPart("No picture"),)),
        ("", ()),
    ],
)
def test_the_parts_follow_a_changed_text(text, expected):
    changed = replace(LOOK, text=text)
    assert (changed.text, changed.parts) == (text, expected)


@pytest.mark.parametrize(
    ("parts", "expected"), [([CAT, TextPart("Look")], ["Look, hint"]), ([TextPart("Look"), CAT], ["Look", ", hint"])]
)
def test_a_note_ends_the_content(parts, expected):
    message = ChatMessage("user", note=", hint").with_parts(parts)
    content = backend_body("m", ChatRequest((message,)))["messages"][0]["content"]
    assert [part["text"] for part in content if "text" in part] == expected
    assert content[-1]["type"] == "text"


def test_images_reach_a_local_model():
    request = ChatRequest((replace(LOOK, extra={"name": "kim"}),)).without_extras()
    assert pickle.loads(pickle.dumps(request)).messages[0].images == (CAT,)


def test_an_image_counts_in_a_hash_and_other_hashes_are_those_in_stored_homes():
    dog = LOOK.with_parts([TextPart("Look"), ImagePart("data:,dog")])
    assert dog.text == LOOK.text
    assert dog.hashed_text != LOOK.hashed_text
    assert read_history([dog], "s") != read_history([LOOK], "s")
    answer = ChatMessage("assistant", "A cat.", (ToolCall("1", "read", "{}"),))
    assert read_history(without_images([LOOK, answer]), "s").chain[-1] == "37171dd2682af91db14704cfc4ac7270"
