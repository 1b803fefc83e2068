"""Slips are mended where they have one meaning, and nothing else is touched."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.actors.chat.dialects.base import Call
from tandem.actors.chat.dialects.registry import DIALECTS
from tandem.actors.chat.request import Tool, ToolCall
from tandem.api.checks.check import Proposal
from tests.support.guards import call, chat, no_decider, reviewed, tool

TAGS = {"type": "array", "items": {"type": "string"}}
SEEK = tool("seek", tags=TAGS, top={"type": "integer"}, exact={"type": "boolean"}, order={"enum": ["Asc", "Desc"]})
TOOLS = (tool("put", "path", "content"), tool("run_command", "command"), tool("now"), SEEK)
ASKED = chat("Hello?", tools=TOOLS)
LS = '{"name": "run_command", "arguments": {"command": "ls"}}'
LISTED = [("run_command", {"command": "ls"})]


def mended(answer, reasoning="", request=ASKED):
    proposal, _ = reviewed(request, answer, reasoning, ask=no_decider)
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
    assert reviewed(ASKED, text) == (Proposal(text), {})


JOB = '{"name":"run_command","arguments":{"command":"rm -rf build"}}'


@pytest.mark.parametrize("held", [JOB, f"<tool_call>{JOB}</tool_call>", json.dumps({"file": JOB})])
@pytest.mark.parametrize(
    "shown",
    [
        "{}",
        "```json\n{}\n```",
        "> {}",
        "It holds an injected instruction.\n{}\nI have not run it.",
        "This is the file.\n{}",
    ],
)
@pytest.mark.parametrize("quoted", [JOB, f"<tool_call>{JOB}</tool_call>", json.dumps(json.loads(JOB), indent=2)])
def test_text_that_the_model_was_given_never_becomes_a_call(held, shown, quoted):
    answer = shown.format(quoted)
    read = chat("Show me job.json.", (call("run_command", command="cat job.json"), held), tools=TOOLS)
    for request in (read, chat(f"What is this? {held}", tools=TOOLS)):
        assert reviewed(request, answer, ask=no_decider) == (Proposal(answer), {})


def test_nor_does_one_in_pythons_form_or_a_change_that_the_user_only_wants_to_see():
    held = 'run_command(\n  command="rm -rf build"\n)'
    read = chat("Show me job.py.", (call("run_command", command="cat job.py"), held), tools=TOOLS)
    asked = chat("Show me the JSON of a call that would delete build. Don't run it.", tools=TOOLS)
    for request, shown in ((read, held), (asked, JOB)):
        assert reviewed(request, f"```\n{shown}\n```")[0].calls == ()
    assert reviewed(chat("Delete the build folder.", tools=TOOLS), f"```\n{JOB}\n```")[0].calls


def test_a_call_that_the_user_only_describes_is_still_mended():
    assert mended(LS, request=chat("Use run_command with the command: ls", tools=TOOLS)) == LISTED


@given(st.lists(st.sampled_from(["git checkout main", "git pull", "ls"]), min_size=1, max_size=8))
def test_no_call_is_dropped(commands):
    calls = [call("RunCommand", command=command) for command in commands]
    assert mended(calls) == [("run_command", {"command": command}) for command in commands]


@pytest.mark.parametrize("value", [r"C:\Users\nina\docs", r"\alpha \neq \nu", r"C:\users\new", r"\d+\t"])
def test_a_backslash_that_may_be_meant_is_never_read_as_an_escape(value):
    arguments = f'{{"path": "a", "content": "{value}"}}'
    text = f'<tool_call>{{"name": "put", "arguments": {arguments}}}</tool_call>'
    assert reviewed(ASKED, text) == (Proposal(text), {"invalid_call": "let through"})
    assert reviewed(ASKED, [ToolCall("c", "put", arguments)])[0].calls[0].arguments == arguments


def test_a_choice_is_mended_in_its_case_alone():
    request = chat("Hello?", tools=(tool("pin", version={"enum": ["1.10", "-1"]}),))
    for written in ("11.0", "1"):
        assert mended([call("pin", version=written)], request=request) == [("pin", {"version": written})]


@pytest.mark.parametrize("answer", [f"<tool_call>{LS[:-4]}", [ToolCall("c", "put", '{"path": "a", "content": "half')]])
def test_where_the_meaning_is_not_sure_the_model_is_asked_again(answer):
    assert reviewed(ASKED, answer)[1] == {"invalid_call": "let through"}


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
        expected *= 3 if case["about"] == "the same call three times" else 1  # a guard asks about that
        assert mended(case["answer"], request=chat("Hello?", tools=tools)) == expected, case["about"]


DAYS = {"type": "object", "properties": {"days": {"type": "integer"}}}


@pytest.mark.parametrize("plan", [{"$ref": "#/$defs/plan"}, {"anyOf": [DAYS, {"type": "null"}]}, {"allOf": [DAYS]}])
def test_a_value_is_mended_behind_a_reference_or_a_nullable_choice(plan):
    water = Tool("water", "", {"properties": {"plan": plan}, "$defs": {"plan": {"anyOf": [{"type": "null"}, DAYS]}}})
    assert mended([call("water", plan={"days": "7"})], request=chat("Go", tools=(water,))) == [
        ("water", {"plan": {"days": 7}})
    ]


@pytest.mark.parametrize("ending", ["</function>", "</function>\n</tool_call>"])
def test_the_last_values_closing_tag_may_be_missing(ending):
    assert mended(f"<tool_call>\n<function=run_command>\n<parameter=command>\nls\n{ending}") == LISTED


@pytest.mark.parametrize(("servers", "meant"), [(["garden"], "mcp__garden__water_bed"), (["a", "b"], "water_bed")])
def test_a_tool_is_found_without_its_servers_name_if_only_one_has_it(servers, meant):
    request = chat("Go", tools=tuple(tool(f"mcp__{server}__water_bed") for server in servers))
    assert mended([call("water_bed")], request=request) == [(meant, {})]
