"""The templates that models are published with, and the tools of real clients. Both lie beside the repository."""

import json
import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

from tandem.actors.chat.dialects.output import OutputParser
from tandem.actors.chat.grammars import answer_grammar
from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool, ToolCall
from tandem.actors.llm.sampling.constraint import Constraint
from tandem.actors.llm.sampling.vocabulary import template_of
from tests.support.chats import CALL, ODD_CHATS, RESULT, SYSTEM, TOOLS, USER, set_clock
from tests.support.templates import joined, model_over, prompt_of, quick_model_with, spoken

DATA = Path(__file__).parents[4] / "shared" / "data"
pytestmark = [pytest.mark.long, pytest.mark.skipif(not DATA.is_dir(), reason="../shared is absent")]

# Each one's dialect, and the marker that opens its reasoning.
EXPECTED = {
    "GLM-4.7-Flash": ("glm", "<think>"),
    "LFM2.5-Instruct": ("lfm", None),
    "Mistral-Small-3.2-24B-Instruct-2506": ("mistral", None),
    "NousResearch-Hermes-3-Llama-3.1-8B-tool_use": ("hermes", None),
    "Qwen-QwQ-32B": ("hermes", "<think>"),
    "Qwen3-Coder": ("qwen-xml", None),
    "SmolLM3": ("hermes", "<think>"),
    "deepseek-ai-DeepSeek-R1-Distill-Qwen-32B": ("built-in", "<think>"),
    "gemma": ("built-in", None),
    "gemma3": ("built-in", None),
    "glm4moe": ("glm", "<think>"),
    "google-gemma-4-31B-it": ("gemma", "<|channel>thought"),
    "gptoss": ("harmony", "<|channel|>analysis<|message|>"),
    "ibm-granite-granite-3.3-2B-Instruct": ("granite", "<think>"),
    "llama3_1": ("llama", None),
    "llama3_2": ("llama", None),
    "mistralai-Ministral-3-14B-Reasoning-2512": ("mistral", "[THINK]"),
    "mistralai-Mistral-Nemo-Instruct-2407": ("mistral", None),
    "phi3_5": ("built-in", None),
    "qwen2_5": ("hermes", None),
    "qwen3": ("hermes", "<think>"),
    "qwen3_5_think": ("qwen-xml", "<think>"),
    "qwen3_6": ("qwen-xml", "<think>"),
    "qwen3_instruct_2507": ("hermes", None),
}
SMOLLM3 = "HuggingFaceTB/SmolLM3-3B"
TURN_END = r"<\|(?:im_end|eot_id|end_of_text|end|call|observation)\|>|<\|tool_response>|<end_of_turn>|<｜end"  # noqa: RUF001
ARGUMENTS = {"count": 3, "force": True, "items": ["a", "é"], "place": {"line": 1.5}, "text": 'a "b"\n\\ <c> 42'}

each_template = pytest.mark.parametrize("name", EXPECTED)


def source(name):
    if name == "SmolLM3":
        return Path(hf_hub_download(SMOLLM3, "chat_template.jinja")).read_text()
    return (DATA / "templates" / f"{name}.jinja").read_text()


def functions_in(tools):
    for tool in tools:
        function = tool.get("function", tool)
        yield from functions_in(function.get("tools", ()))
        if schema := function.get("parameters") or function.get("input_schema"):
            yield Tool(function["name"], "Does it.", schema)


def history_of(name, messages, **fields):
    model, tokenizer = quick_model_with(source(name))
    prompt = model.template.render(ChatRequest(tuple(messages), TOOLS, **fields))
    return tokenizer.decode(prompt.tokens[: prompt.history_length])


def test_none_is_left_out():
    assert {path.stem for path in (DATA / "templates").iterdir()} == set(EXPECTED) - {"SmolLM3"}


@each_template
def test_its_dialect_and_its_reasoning_are_recognised(name):
    dialect = quick_model_with(source(name))[0].template.dialect
    assert (dialect.name, dialect.reasoning.opening) == (EXPECTED[name][0], EXPECTED[name][1] or "<think>")


@each_template
@pytest.mark.parametrize("marker_tokens", [False, True])
def test_a_call_as_it_is_rendered_is_read_back_and_fits_the_grammar(name, marker_tokens):
    model, _ = quick_model_with(source(name), marker_tokens=marker_tokens)
    dialect = model.template.dialect
    call = replace(CALL, tool_calls=(ToolCall("1", "save", json.dumps(ARGUMENTS)),))
    answer = prompt_of(source(name), [USER, call, RESULT], TOOLS).partition(USER.text)[2]
    start = re.search("|".join([*map(re.escape, dialect.openings), dialect.bare_call]), answer).start()
    written = re.split(TURN_END, answer[start:])[0].strip("\n")
    expected = ("", "", [("save", ARGUMENTS)])
    for pieces in ([written], written):
        parser = OutputParser(dialect, tools=TOOLS, stream_calls=pieces is written)
        assert joined([*map(parser.feed, pieces), parser.feed("", last=True)]) == expected
    for choice in ("auto", "required"):
        assert joined(spoken(model, ChatRequest((USER,), TOOLS, choice, thinking=False), written)) == expected


@each_template
def test_an_agents_later_prompt_begins_with_its_earlier_history(name):
    messages = [SYSTEM, USER]
    for step in range(3):
        earlier = history_of(name, messages, thinking=step == 0, thinking_is_advice=True)
        messages += [replace(CALL, text="I will save it.", reasoning="Hm."), RESULT]
        later = history_of(name, messages, thinking=False, thinking_is_advice=True)
        # Hermes 3 adds a line break to a result once something follows it.
        assert later.startswith(earlier.removesuffix("<|im_end|>"))


@each_template
def test_real_clients_tools_are_listed_and_can_be_enforced(name):
    model, _ = quick_model_with(source(name))
    for path in (DATA / "clients").iterdir():
        tools = tuple(functions_in(json.loads(path.read_text())["tools"]))
        prompt = prompt_of(source(name), [SYSTEM, USER], tools)
        assert [word for tool in tools for word in (tool.name, *tool.properties) if word not in prompt] == []
        request, markers = ChatRequest((USER,), tools, "required"), model.vocabulary.marker_tokens
        lark = answer_grammar(request, model.template.dialect, markers, after_reasoning=False)
        assert Constraint.of(model.vocabulary, lark).allowed().any()


@each_template
def test_odd_chats_lose_no_words(name):
    for kind, messages in ODD_CHATS.items():
        for tools in ((), TOOLS):
            prompt = prompt_of(source(name), messages, tools)
            assert [m.text for m in messages if m.text not in prompt and not m.tool_calls] == [], kind


@pytest.mark.parametrize("name", [name for name in EXPECTED if EXPECTED[name][1]])
def test_thinking_is_switched_and_read(name):
    model, _ = quick_model_with(source(name), marker_tokens=True)
    dialect = model.template.dialect
    markers = dialect.reasoning
    user = ChatMessage("user", "Think.")
    off, on = (prompt_of(source(name), [user], thinking=switch) for switch in (False, True))
    assert off.rstrip().endswith(markers.closing) or "Reasoning: low" in off or markers.opening not in off
    assert off != on
    request = ChatRequest((user,), thinking=True)
    opening = "" if model.template.render(request).opens_reasoning else markers.opening
    text = f"{opening}Hm.{markers.closing}{markers.after_closing}{dialect.before_answer}Four."
    assert joined(spoken(model, request, text)) == ("Hm.", "Four.", [])


@each_template
def test_midnight_changes_no_chat_that_goes_on(name, monkeypatch):
    user = ChatMessage("user", "It is late.")
    set_clock(monkeypatch, datetime(2100, 1, 1, 23, 59))
    evening = history_of(name, [user])
    set_clock(monkeypatch, datetime(2100, 1, 2, 0, 1))
    assert history_of(name, [user, CALL, RESULT]).startswith(evening)


def test_smollm3_gets_its_own_tool_prompt_and_sees_its_past_calls():
    prompt = prompt_of(source("SmolLM3"), [USER, CALL, RESULT], TOOLS)
    assert "You are provided with function signatures within <tools></tools> XML tags" in prompt
    assert 'assistant\n<tool_call>\n{"name": "save", "arguments": {"text": "a"}}\n</tool_call><|im_end|>' in prompt


def test_smollm3_thinks_and_calls_through_its_own_tokens():
    model, _ = model_over(AutoTokenizer.from_pretrained(SMOLLM3))
    call = '<tool_call>\n{"name": "save", "arguments": {"text": "a"}}\n</tool_call>'
    for choice, opening in (("auto", "<think>\n"), ("required", "")):
        deltas = spoken(model, ChatRequest((USER,), TOOLS, choice, thinking=True), f"{opening}Hm.\n</think>\n{call}")
        assert joined(deltas) == ("Hm.", "", [("save", {"text": "a"})])


@each_template
def test_a_template_gives_the_same_text_as_in_transformers(name):
    _, tokenizer = quick_model_with(source(name))
    function = {"name": "save", "description": "Saves <é>.", "parameters": TOOLS[0].parameters | {"properties": {}}}
    tools = [{"type": "function", "function": function}]
    messages = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Yes?"}]
    messages.append({"role": "user", "content": "Save."})
    expected = tokenizer.apply_chat_template(messages, tools=tools, add_generation_prompt=True, tokenize=False)
    assert template_of(tokenizer).render(messages, tools, datetime.now(), {"add_generation_prompt": True}) == expected
