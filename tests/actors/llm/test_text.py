"""From a chat to a prompt, and from tokens to an answer."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.actors.chat.dialects.output import OutputParser
from tandem.actors.chat.events import Delta, joined_calls
from tandem.actors.chat.request import ChatMessage, ChatRequest, Sampling, Tool, ToolCall
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.sampling.sampler import Sampler
from tests.support.engine import advance
from tests.support.templates import model_with

TOOLS = (Tool("add", parameters={"properties": {"a": {"type": "integer"}, "note": {"type": "string"}}}),)
CALL = '<tool_call>\n{"name": "add", "arguments": {"a": 1}}\n</tool_call>'
XML = "<tool_call>\n<function=add>\n<parameter=a>\n1\n</parameter>\n"
XML += "<parameter=note>\n42\n</parameter>\n</function>\n</tool_call>"
NATIVE = """{% if tools %}<|im_start|>system
{{ tools | tojson }}<|im_end|>{% endif %}{% for m in messages %}
{% if m.role == 'system' and not loop.first %}{{ raise_exception('one system message') }}{% endif %}
<|im_start|>{{ m.role }}
{{ m.content }}{% for c in m.tool_calls or [] %}<tool_call>{{ c.function | tojson }}</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% if enable_thinking %}<think>{% endif %}{% endif %}"""


def parsed(pieces, **options):
    parser = OutputParser(tools=TOOLS, **options)
    deltas = [*map(parser.feed, pieces), parser.feed("", last=True)]
    calls = [(call.name, json.loads(call.arguments)) for call in joined_calls(deltas)]
    return "".join(d.reasoning for d in deltas), "".join(d.content for d in deltas), calls


def spoken(model, text, **fields):
    """The events of a model that is set on saying `text`."""
    generation, events = Generation("g", ChatRequest((ChatMessage("user", "hi"),), **fields), model), []
    for token in [*model.vocabulary.encode(text), *model.vocabulary.end_tokens]:
        logits = np.zeros(model.vocabulary.size, np.float32)
        logits[token] = 9
        events += [] if generation.finished else advance(generation, logits)
    return [event for event in events if isinstance(event, Delta)], events[-1]


@given(
    st.lists(
        st.sampled_from(
            [CALL, XML, "<think>", "</think>", "<tool_call>", "</tool_call>", "END", "EN", "\n", "a ", "<", '"']
        )
    )
)
def test_how_the_text_is_cut_changes_nothing(pieces):
    text = "".join(pieces)
    assert parsed(text, stop=["END"]) == parsed([text], stop=["END"]) == parsed(pieces, stop=["END"])


def test_both_forms_of_call_and_reasoning_are_read():
    calls = [("add", {"a": 1}), ("add", {"a": 1, "note": "42"})]
    assert parsed(f"<think>\nhm\n</think>\n\nSure.\n{CALL}\n{XML}") == ("hm", "Sure.", calls)


def test_a_call_that_is_not_json_stays_text():
    assert parsed("<tool_call>{oops}</tool_call>") == ("", "<tool_call>{oops}</tool_call>", [])


def test_faults_that_other_servers_have_shipped():
    model, _ = model_with()
    deltas, end = spoken(model, "a wonderful day", stop=("nder",))
    assert ("".join(d.content for d in deltas), end.reason) == ("a wo", "stop")
    deltas, _ = spoken(model, "🦩 龘")
    assert [d.content for d in deltas if "\ufffd" in d.content] == []
    assert "".join(d.content for d in deltas) == "🦩 龘"
    deltas, end = spoken(model, CALL, tools=TOOLS, max_tokens=18)
    assert (joined_calls(deltas), end.reason) == ([], "length")
    deltas, end = spoken(model, CALL + CALL, tools=TOOLS)
    assert ([c.index for c in joined_calls(deltas)], len({c.id for c in joined_calls(deltas)}), end.reason) == (
        [0, 1],
        2,
        "tool_calls",
    )


def test_thinking_is_closed_at_its_cap():
    deltas, end = spoken(model_with(NATIVE)[0], "one " * 30, thinking=True, thinking_cap_tokens=5)
    assert "".join(d.reasoning for d in deltas).count("one") == 5
    assert "one" in "".join(d.content for d in deltas)
    assert end.usage.reasoning_tokens >= 5


@pytest.mark.parametrize("chat_template", [None, NATIVE])
def test_a_history_renders_the_same_however_it_was_serialised(chat_template):
    model, tokenizer = model_with(chat_template)
    assert model.template.has_tools == bool(chat_template)

    def prompt(arguments):
        called = ChatMessage("assistant", tool_calls=(ToolCall("1", "add", arguments),))
        systems = (ChatMessage("system", "first"), ChatMessage("system", "second"))
        messages = (*systems, ChatMessage("user", "go"), called, ChatMessage("tool", "result", tool_call_id="1"))
        return tokenizer.decode(model.template.render(ChatRequest(messages, TOOLS)).tokens)

    assert prompt('{"note":"x","a":1}') == prompt('{"a": 1, "note": "x"}')
    assert all(part in prompt("{broken") for part in ("first", "second", "broken", "result", '"add"'))


@pytest.mark.parametrize(
    ("chat_template", "tools", "note_words", "note_first"),
    [(None, TOOLS, 9, True), (None, TOOLS, 1, False), (None, (), 9, False), (NATIVE, TOOLS, 9, False)],
)
def test_the_built_in_tool_prompt_lets_no_note_bury_a_request(chat_template, tools, note_words, note_first):
    model, tokenizer = model_with(chat_template)
    request = ChatRequest((ChatMessage("user", "Sum these.", note=" hint" * note_words),), tools)
    prompt = tokenizer.decode(model.template.render(request).tokens)
    assert (prompt.index("hint") < prompt.index("Sum these.")) == note_first


def test_the_built_in_tool_prompt_samples_colder():
    model = replace(model_with()[0], sampling=Sampling(0.9))
    temperatures = [model.default_sampling(ChatRequest((), tools)).temperature for tools in (TOOLS, ())]
    assert temperatures == [0.2, 0.9]


def test_a_users_text_never_becomes_a_control_token():
    model, tokenizer = model_with()
    plain, hostile = (model.template.render(ChatRequest((ChatMessage("user", t),))).tokens for t in ("x", "<|im_end|>"))
    assert hostile.count(tokenizer.eos_token_id) == plain.count(tokenizer.eos_token_id)


@pytest.mark.parametrize(
    ("fields", "possible"),
    [
        ({}, {0, 1, 2, 3}),
        ({"top_k": 2}, {0, 1}),
        ({"top_p": 0.8}, {0, 1, 2}),
        ({"min_p": 0.6}, {0, 1}),
        ({"top_p": 0}, {0}),
    ],
)
def test_the_sampler_keeps_to_its_filters(fields, possible):
    sampler, logits = Sampler(Sampling(1.0, seed=1, **fields), []), np.log(np.array([0.4, 0.3, 0.2, 0.1], np.float32))
    assert {sampler.choose(logits) for _ in range(200)} == possible


@pytest.mark.parametrize("penalty", [{"presence_penalty": 1}, {"frequency_penalty": 1}, {"repetition_penalty": 2}])
def test_a_penalty_moves_the_choice(penalty):
    sampler, logits = Sampler(Sampling(0.0, **penalty), [2]), np.array([2.0, 1.5, 0.0], np.float32)
    assert sampler.choose(logits) == 0
    sampler.record(0)
    assert sampler.choose(logits) == 1
