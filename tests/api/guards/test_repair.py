"""Slips are mended where they have one meaning, and nothing else is touched."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.actors.chat import Tool, ToolCall
from tandem.actors.dialects.base import Call
from tandem.actors.dialects.registry import DIALECTS
from tests.support.guards import call, chat, reviewed, tool

TAGS = {"type": "array", "items": {"type": "string"}}
SEEK = tool("seek", tags=TAGS, top={"type": "integer"}, exact={"type": "boolean"}, order={"enum": ["Asc", "Desc"]})
TOOLS = (tool("put", "path", "content"), tool("run_command", "command"), tool("now"), SEEK)
ASKED = chat("Hello?", tools=TOOLS)
LS = '{"name": "run_command", "arguments": {"command": "ls"}}'
LISTED = [("run_command", {"command": "ls"})]


def mended(answer, reasoning="", request=ASKED, **options):
    proposal, _, _ = reviewed(request, answer, reasoning, **options)
    return [(call.name, json.loads(call.arguments)) for call in proposal.calls]


@pytest.mark.parametrize(
    "text",
    [
        LS,
        f"[{LS}]",
        f"```\n{LS}\n```\n",
        f"```xml\n<tool_call>{LS}</tool_call>\n```",
        f"<tool_call>```json\n{LS}```</tool_call>",
        f"Looking. <tool_call>{LS}",
        f"<tool_call>{LS[:-1]}</tool_call>",
        f"<tool_call>{LS}}}</tool_call>",
        f"{LS}\n{LS}",
        LS.replace('"', "'"),
        LS.replace('"ls"', '"ls",'),
        LS.replace("run_command", "functions.RunCommand"),
        '{"type": "function", "function": {"name": "run_command", "arguments": "{\\"command\\": \\"ls\\"}"}}',
        '{"name": "run_command", "command": "ls"}',
        '{"name": "run_command", "args": {"cmd": "ls"}}',
        'run_command(command="ls")',
        "<function=run_command>\n<parameter=command>\nls\n</parameter>\n</function>",
    ],
)
def test_a_call_written_as_text_becomes_a_call(text):
    assert mended(text) == LISTED


@pytest.mark.parametrize("kind", DIALECTS)
@given(content=st.text(st.characters(exclude_categories=["Cs", "Cn"], exclude_characters="<[")))
def test_a_backends_text_is_read_in_any_dialect_and_a_files_content_is_kept(kind, content):
    arguments = {"path": "a.txt", "content": f"x{content}x"}
    assert mended(kind().write_calls([Call("put", arguments)])) == [("put", arguments)]


def test_a_call_counts_in_reasoning_only_if_that_was_never_closed():
    thought = f"I should look.\n<tool_call>{LS}</tool_call>"
    assert mended("", thought) == mended(f"<think>\n{thought}") == LISTED
    assert mended("There is no need.", thought) == []


@pytest.mark.parametrize(
    "text",
    [
        f"On the wire it is {LS}, as you see.",
        f"Write `<tool_call>{LS}</tool_call>` to call it.",
        f"For example:\n```\n<tool_call>{LS}</tool_call>\n```\nThat is all.",
        f"For example:\n```json\n{LS}\n```",
        '{"name": "Tea", "arguments": {"for": 2}}',
        '{"name": "now", "description": "Tells the time."}',
        "now() gives the time.",
    ],
)
def test_an_example_is_never_altered(text):
    proposal, objection, acted = reviewed(ASKED, text)
    assert (proposal.words, proposal.calls, objection, acted) == (text, (), None, [])


@pytest.mark.parametrize("answer", [f"<tool_call>{LS}", [ToolCall("c", "Put", '{"path": "a", "content": "half')]])
def test_an_answer_that_was_cut_is_never_altered(answer):
    assert reviewed(ASKED, answer, cut=True)[1:] == (None, [])


@pytest.mark.parametrize("answer", [f"<tool_call>{LS[:-4]}", [ToolCall("c", "put", '{"path": "a", "content": "half')]])
def test_where_the_meaning_is_not_sure_the_model_is_asked_again(answer):
    assert reviewed(ASKED, answer)[2] == ["invalid_call"]


def test_values_take_their_schemas_types():
    slipped = call("seek", tags='["a", 1]', Top="3", exact="True", order="desc")
    assert mended([slipped]) == [("seek", {"tags": ["a", "1"], "top": 3, "exact": True, "order": "Desc"})]
    assert mended([call("seek", top=None)]) == mended([ToolCall("c", "seek", "")]) == [("seek", {})]


def test_a_sound_call_keeps_its_very_text():
    sound = ToolCall("c", "put", '{ "path":"a.json",\n"content":"[1, 2]\\u00e9" }')
    assert reviewed(ASKED, [sound])[0].calls == (sound,)


@pytest.mark.long
def test_the_published_slips():
    file = Path(__file__).parents[4] / "shared/data/near-miss-calls.json"
    if not file.exists():
        pytest.skip("needs ../shared")
    given = json.loads(file.read_text())
    tools = tuple(Tool(t["function"]["name"], "", t["function"]["parameters"]) for t in given["tools"])
    for case in given["cases"]:
        expected = [(call["name"], call["arguments"]) for call in case["calls"]]
        assert mended(case["answer"], request=chat("Hello?", tools=tools)) == expected, case["about"]
