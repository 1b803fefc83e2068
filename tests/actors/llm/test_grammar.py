"""Calls are valid by construction: under `auto`, in each dialect, and whatever their schemas."""

import json

import numpy as np
import pytest

from tandem.actors.chat.dialects.base import Call
from tandem.actors.chat.events import Delta, joined_calls
from tandem.actors.chat.loosening import enforceable
from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool
from tandem.actors.llm.engine.generation import Generation
from tests.support.engine import advance
from tests.support.templates import TEMPLATES, quick_model_with

GO = (ChatMessage("user", "Go."),)
TEXT = {"type": "string"}
PICK = Tool("pick", "", {"properties": {"colour": {"enum": ["red"]}}, "required": ["colour"]})
SAVE = Tool("save", "", {"properties": {"text": TEXT}, "required": ["text"]})


def attempt(model, request, text):
    """What comes of a model that is set on saying `text`, and ends when it is led off it. With its steps."""
    generation, events, steps = Generation("g", request, model), [], 0
    while not generation.finished:
        written = b"".join(map(model.vocabulary.bytes_of, generation.sequence.tokens[generation.prompt_length :]))
        logits = np.zeros(model.vocabulary.size, np.float32)
        logits[min(model.vocabulary.end_tokens)] = 5
        logits[model.vocabulary.encode("]")] = 4
        if text.startswith(written.decode()) and (rest := text.removeprefix(written.decode())):
            logits[model.vocabulary.encode(rest)[0]] = 9
        events += advance(generation, logits)
        steps += 1
    deltas = [event for event in events if isinstance(event, Delta)]
    calls = [(call.name, json.loads(call.arguments)) for call in joined_calls(deltas)]
    return "".join(delta.content for delta in deltas), calls, steps


def auto(*tools):
    return ChatRequest(GO, tools, constrain_calls=True, max_tokens=200)


@pytest.mark.parametrize("name", TEMPLATES)
def test_under_auto_an_open_call_is_held_to_its_schema_in_fewer_steps(name):
    model, _ = quick_model_with(TEMPLATES[name], marker_tokens=True)
    wrong = model.template.dialect.write_calls([Call("pick", {"colour": "mauve"})])
    _, free, free_steps = attempt(model, ChatRequest(GO, (PICK,)), wrong)
    _, held, held_steps = attempt(model, auto(PICK), wrong)
    assert (free, held) == ([("pick", {"colour": "mauve"})], [("pick", {"colour": "red"})])
    assert held_steps < free_steps


@pytest.mark.parametrize(
    "words",
    ["No tool is needed.", "Calls stand in <tool_call> tags.", "Like this:\n```\n<tool_call>\nNAME\n```"],
)
def test_words_stay_words(words):
    assert attempt(quick_model_with(TEMPLATES["hermes"])[0], auto(PICK), words)[:2] == (words, [])


def test_after_a_call_the_model_is_free_to_end_or_to_call_again():
    model, _ = quick_model_with(TEMPLATES["hermes"])
    write = model.template.dialect.write_calls
    first = Call("save", {"text": "a"})
    assert attempt(model, auto(SAVE), "Saving.\n" + write([first]) + "\n")[:2] == ("Saving.", [("save", {"text": "a"})])
    _, calls, _ = attempt(model, auto(SAVE, PICK), write([first, Call("pick", {"colour": "rose"})]))
    assert calls == [("save", {"text": "a"}), ("pick", {"colour": "red"})]


def test_an_added_token_may_stand_in_a_string():
    model, _ = quick_model_with(TEMPLATES["hermes"], words=("<code>",))
    arguments = {"text": "a <code> b"}
    written = model.template.dialect.write_calls([Call("save", arguments)])
    assert attempt(model, auto(SAVE), written)[1] == [("save", arguments)]


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": "array", "items": TEXT, "uniqueItems": True}, ["a"]),
        ({"type": "array", "contains": TEXT}, ["a"]),
        ({"type": "object", "propertyNames": TEXT, "additionalProperties": TEXT}, {"k": "a"}),
        (TEXT | {"not": {"const": "b"}}, "a"),
        (TEXT | {"if": {"minLength": 2}, "then": {"maxLength": 3}}, "a"),
        *((TEXT | {"format": name}, "a") for name in ("path", "uuid4", "binary", "password")),
        (TEXT | {"pattern": "^(?!b).*$"}, "a"),
        ({"$ref": "#/nowhere"}, "a"),
        ({"type": "text", "required": True}, "a"),
    ],
)
def test_a_schema_that_no_grammar_can_express_is_loosened_for_its_tool_alone(schema, value):
    odd = Tool("odd", "", {"properties": {"value": schema}, "required": ["value"]})
    model, _ = quick_model_with(TEMPLATES["hermes"])
    write = model.template.dialect.write_calls
    request = ChatRequest(GO, (odd, PICK), "required", parallel_tool_calls=False)
    assert attempt(model, request, write([Call("odd", {"value": value})]))[1] == [("odd", {"value": value})]
    assert attempt(model, request, write([Call("pick", {"colour": "rose"})]))[1] == [("pick", {"colour": "red"})]


def test_a_long_chain_of_references_is_not_followed():
    chain = {f"d{n}": {"$ref": f"#/$defs/d{n + 1}"} for n in range(1500)} | {"d1500": TEXT}
    tool = Tool("odd", "", {"properties": {"value": {"$ref": "#/$defs/d0"}}, "$defs": chain})
    assert enforceable(tool).parameters["properties"] == {"value": {}}


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "array", "items": {"type": "string"}, "uniqueItems": True},
        {"type": "array", "items": {"type": "object", "propertyNames": {"pattern": "^a"}}},
        {"type": "array", "items": {"type": "string", "format": "colour"}},
        {"type": "array", "items": {"type": "string", "pattern": "^(?!x)"}},
    ],
)
def test_an_answers_schema_is_held_as_far_as_a_grammar_can(schema):
    model, _ = quick_model_with(TEMPLATES["hermes"])
    assert attempt(model, ChatRequest(GO, response_schema=schema, max_tokens=20), "No.")[0] == "[]"
