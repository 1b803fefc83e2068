"""What templates cannot do or get wrong, each on a small one that has only that fault."""

from dataclasses import replace
from datetime import datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest

from tandem.actors.chat import thinking
from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool
from tandem.actors.llm.engine.generation import Generation
from tests.support.chats import ANSWER, CALL, ODD_CHATS, RESULT, SYSTEM, TOOLS, TWO_CALLS, USER, set_clock
from tests.support.engine import advance
from tests.support.templates import TEMPLATES, joined, prompt_of, quick_model_with, spoken

HERMES = TEMPLATES["hermes"]
LOOP = "{% for m in messages %}"
CONTENT = "{{ m.content }}"
OPENING = "<|im_start|>assistant\n"
LATER = [USER, ANSWER, ChatMessage("user", "More.")]


def refusing(condition, template=HERMES):
    return template.replace(LOOP, LOOP + "{% if " + condition + " %}{{ raise_exception('no') }}{% endif %}")


def opening_with(text, template=HERMES):
    return template.replace(OPENING, OPENING + text)


TURNS = "messages[:loop.index0] | rejectattr('tool_calls') | selectattr('role', 'in', ['user', 'assistant']) | list"
STRICT = {
    "no system": refusing("m.role == 'system'"),
    "one system": refusing("m.role == 'system' and not loop.first"),
    "drops a lone system": HERMES.replace(CONTENT, "{{ m.content if m.role != 'system' or not loop.last }}"),
    "refuses a lone system with tools": refusing("tools and m.role == 'system' and loop.length == 1"),
    "needs a user": refusing("not messages | selectattr('role', 'eq', 'user') | list"),
    "takes turns": refusing(
        f"m.role in ('user', 'assistant') and not m.tool_calls and (m.role == 'user') != ({TURNS} | length is even)"
    ),
    "needs a result's call": refusing(
        "m.role == 'tool' and (loop.first or not (loop.previtem.tool_calls or loop.previtem.role == 'tool'))"
    ),
    "one call at a time": TEMPLATES["harmony"],
    "refuses words beside reasoning": refusing("m.tool_calls and m.content and m.thinking"),
    "lists no tools": "{% set tools = none %}" + refusing("m.role != ['user', 'assistant'][loop.index0 % 2]"),
}


@pytest.mark.parametrize("name", STRICT)
def test_no_chat_is_refused_or_loses_words(name):
    for kind, messages in ODD_CHATS.items():
        for tools in ((), TOOLS):
            prompt = prompt_of(STRICT[name], messages, tools)
            assert [m.text for m in messages if m.text not in prompt and not m.tool_calls] == [], kind


def test_the_assistants_greeting_is_not_shown_as_the_users():
    template = HERMES.replace("{{ m.role }}", "{{ 'user' if tools and loop.first else m.role }}")
    assert OPENING + ANSWER.text in prompt_of(template, [ANSWER, USER], TOOLS)


def test_a_result_without_its_call_is_not_shown_as_the_users_words():
    assert "A tool's output:\nIt is saved." in prompt_of(TEMPLATES["glm"], [USER, RESULT], TOOLS)


def test_calls_without_results_keep_their_words_where_one_call_is_shown_at_a_time():
    assert "At once." in prompt_of(TEMPLATES["harmony"], [USER, replace(TWO_CALLS, text="At once."), USER], TOOLS)


def test_a_named_template_for_tools_is_used_with_tools_alone():
    needs_tools = "{% for tool in tools %}{% endfor %}For tools." + HERMES
    model, tokenizer = quick_model_with(STRICT["lists no tools"], tool_use=needs_tools)
    prompts = [tokenizer.decode(model.template.render(ChatRequest((USER,), tools)).tokens) for tools in (TOOLS, ())]
    assert [prompt.startswith("For tools.") for prompt in prompts] == [True, False]
    assert model.template.dialect.name == "hermes"
    assert USER.text in prompt_of(needs_tools, [USER])


ONE_TURN = """{{ tools | tojson }}{% for m in messages %}{% if m.role == 'user' %}<user>{{ m.content }}<end><model>\
{% elif m.tool_calls %}{{ m.reasoning_content }}{% for c in m.tool_calls %}<tool_call>{{ c.function | tojson }}\
</tool_call>{% endfor %}{% elif m.role == 'tool' %}<result>{{ m.content }}\
{% if loop.previtem.content %}{{ loop.previtem.content }}<end>{% endif %}{% else %}{{ m.content }}<end>{% endif %}\
{% endfor %}{{ '\n' if add_generation_prompt and messages[-1].role == 'user' }}"""


def test_where_calls_and_results_are_one_turn_it_stays_open_until_the_user_speaks():
    prompt = prompt_of(ONE_TURN, [USER, replace(CALL, text="At once."), RESULT], TOOLS)
    assert "At once.<tool_call>" in prompt
    assert prompt.endswith(RESULT.text)
    assert prompt_of(ONE_TURN, [USER, CALL, RESULT, USER], TOOLS).count("<end><user>") == 1


def listing(argument):
    arguments = "{% for t in tools %}{{ t.function.description }}"
    arguments += "{% for k, v in t.function.parameters.properties | items %}" + argument + "{% endfor %}{% endfor %}"
    return HERMES.replace("{{ tools | tojson }}", arguments)


def test_an_argument_named_like_a_keyword_is_listed():
    template = listing("{% if k not in ['description', 'type'] %}[{{ k }}: {{ v.description }}]{% endif %}")
    tool = Tool("run", "", {"properties": {"description": {"description": "Why."}}})
    assert "[description: Why.]" in prompt_of(template, [USER], (tool,))


def test_a_choice_may_have_a_number_as_its_default():
    assert "count=1" in prompt_of(listing("{{ k + '=' + v.default if v.enum }}"), [USER], TOOLS)


@pytest.mark.parametrize(
    "shown",
    [
        "{{ '[THINK]' + m.reasoning_content + '[/THINK]' if m.reasoning_content }}" + CONTENT,
        "{{ '[THINK]' + m.thinking + '[/THINK]' if m.thinking }}" + CONTENT,
        "{{ m.content if m.content is string else '[THINK]' + m.content[0].thinking + '[/THINK]' }}",
    ],
)
def test_past_reasoning_goes_where_the_template_takes_it(shown):
    prompt = prompt_of(HERMES.replace(CONTENT, shown), [USER, replace(CALL, reasoning="Hm."), RESULT], TOOLS)
    assert prompt.count("[THINK]Hm.[/THINK]<tool_call>") == 1


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("harmony", ' to=functions.save<|channel|>commentary json<|message|>{"text": "a"}'),
        ("mistral, as a list", '[TOOL_CALLS][{"name": "save", "arguments": {"text": "a"}, "id": "abcdefghi"}]'),
    ],
)
def test_a_forced_call_may_be_written_as_past_calls_are_shown(name, written):
    model, _ = quick_model_with(TEMPLATES[name], marker_tokens=True)
    generation = Generation("g", ChatRequest((USER,), TOOLS, "required"), model)
    tokens = model.vocabulary.encode(written)
    while (count := len(generation.sequence.tokens) - generation.prompt_length) < len(tokens):  # some are forced
        advance(generation, np.eye(1, model.vocabulary.size, tokens[count], np.float32)[0])
    assert generation.sequence.tokens[generation.prompt_length :] == tokens


def test_harmonys_answer_in_json_shows_no_markup():
    model, _ = quick_model_with(TEMPLATES["harmony"], marker_tokens=True)
    deltas = spoken(model, ChatRequest((USER,)), "<|channel|>final <|constrain|>json<|message|>{}")
    assert joined(deltas) == ("", "{}", [])


DATED = "{{ strftime_now('%d %B') }}. " + HERMES
EVENING = datetime(2100, 1, 1, 23, 59)


@pytest.mark.parametrize(
    ("first", "minutes", "second", "date"),
    [
        ([USER], 2, [USER], "01 January"),
        ([USER], 120, LATER, "01 January"),
        ([USER], 120, [USER], "02 January"),
        ([SYSTEM, USER], 2, [SYSTEM, LATER[-1]], "02 January"),
        ([ANSWER, USER], 2, [ANSWER, LATER[-1]], "02 January"),
        (LATER, 25 * 60, LATER, "03 January"),
    ],
)
def test_a_chat_keeps_its_date_past_midnight_and_a_new_one_gets_todays(first, minutes, second, date, monkeypatch):
    model, tokenizer = quick_model_with.__wrapped__(DATED)
    for now, messages in ((EVENING, first), (EVENING + timedelta(minutes=minutes), second)):
        set_clock(monkeypatch, now)
        prompt = tokenizer.decode(model.template.render(ChatRequest(tuple(messages))).tokens)
    assert prompt.startswith(date)


SKIP = "{{ '<think></think>' if enable_thinking is false }}"
ALWAYS_THINKS = opening_with("<think>\n")
INSTRUCTED = "{{ 'Draft between [THINK] and [/THINK].' if messages[0].role != 'system' }}" + HERMES


@pytest.mark.parametrize(
    ("template", "endings"),
    [
        (opening_with(SKIP), ["", "<think></think>", ""]),
        (ALWAYS_THINKS, ["<think>\n", "<think>\n\n</think>\n\n", "<think>\n"]),
        (INSTRUCTED, ["[THINK]", "[THINK][/THINK]", ""]),
        (HERMES, ["", "", ""]),
    ],
    ids=["a switch", "always", "by instruction", "never"],
)
def test_thinking_is_on_off_or_left_to_the_template(template, endings):
    prompts = [prompt_of(template, [SYSTEM, USER], thinking=switch) for switch in (True, False, None)]
    assert [prompt.rpartition(OPENING)[2] for prompt in prompts] == endings


@pytest.mark.parametrize(
    "template",
    [
        "Thinks: {{ enable_thinking }}. " + opening_with(SKIP),
        opening_with(SKIP).replace(CONTENT, CONTENT + "{{ '/nothink' if enable_thinking is false }}"),
    ],
    ids=["in the system prompt", "in each message"],
)
def test_thinking_is_switched_off_without_changing_the_history(template):
    first = prompt_of(template, [USER], thinking=True)
    for advice in (True, False):
        later = prompt_of(template, LATER, thinking=False, thinking_is_advice=advice)
        assert later.startswith(first)
        assert later.endswith(OPENING + "<think></think>")


def test_a_client_that_asks_for_thinking_gets_it_and_advice_does_not_change_the_history():
    template = "Mode: {{ enable_thinking }}. " + opening_with(SKIP)
    prompt_of(template, [USER], thinking=False, thinking_is_advice=True)
    modes = [prompt_of(template, LATER, thinking=True, thinking_is_advice=advice) for advice in (True, False, True)]
    assert [mode.partition(".")[0] for mode in modes] == ["Mode: False", "Mode: True", "Mode: True"]


def test_a_model_with_no_way_to_skip_thinking_is_given_no_markers():
    template = "{{ 'Use <think>.' if thinking }}" + HERMES
    prompt_of(template, [USER], thinking=True)
    assert "<think>" not in prompt_of(template, LATER, thinking=False)


@pytest.mark.parametrize(
    ("fields", "effort"),
    [
        ({}, "medium"),
        ({"reasoning_effort": "minimal"}, "low"),
        ({"reasoning_effort": "max"}, "high"),
        ({"reasoning_effort": "unheard of"}, "medium"),
        ({"thinking": False}, "low"),
        ({"thinking": False, "thinking_is_advice": True}, "medium"),
        ({"tool_choice": "required"}, "medium"),
    ],
)
def test_the_template_is_told_the_effort_that_the_client_asked_for(fields, effort):
    template = "{{ reasoning_effort | default('medium') }}." + HERMES
    assert prompt_of(template, [USER], TOOLS, **fields).partition(".")[0] == effort


@pytest.mark.parametrize(("effort", "thoughts"), [(None, 16), ("low", 16), ("medium", 61), ("high", 200)])
def test_at_its_time_cap_a_model_is_made_to_answer(effort, thoughts, monkeypatch):
    """It writes one word a second, and never stops thinking by itself."""
    model = replace(quick_model_with(ALWAYS_THINKS)[0], thinking_s=15)
    generation = Generation("g", ChatRequest((USER,), reasoning_effort=effort), model)
    (word,) = model.vocabulary.encode(" one")
    deltas = []
    for second in range(200):
        monkeypatch.setattr(thinking, "time", SimpleNamespace(monotonic=lambda now=second: 1000.0 + now))
        deltas += advance(generation, np.eye(1, model.vocabulary.size, word, np.float32)[0])
    reasoning, content, _ = joined(deltas)
    assert (reasoning.count("one"), content.split()) == (thoughts, ["one"] * (200 - thoughts))
