"""Claude Code's and Codex's requests as a small model sees them, and its calls as they get them."""

import json
from dataclasses import replace

import pytest

from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.api.fitting.clients import client_to_fit
from tandem.api.fitting.familiar import UnsendableError
from tandem.api.fitting.fitted import fitted
from tests.support.guards import call, tool

CLAUDE = (
    "You are Claude Code, Anthropic's tool.\n\n# Memory\n\nYou have a persistent store.\n\nMore of it.\n\n"
    "# House rules\nIndent with three spaces.\n\n# Environment\n - Primary working directory: /work/shop\n"
)
CLAUDE_TOOLS = (
    tool("Read", "file_path"),
    tool("Write", "file_path", "content"),
    tool("Edit", "file_path", "old_string", "new_string"),
    tool("Bash", "command"),
    tool("WebSearch", "query"),
    tool("CronCreate", "cron"),
)
CODEX = "You are a coding agent running in the Codex CLI.\n\nBe kind.\n\n## Shell commands\n"
CODEX_TOOLS = (tool("exec_command", "cmd"), tool("write_stdin", "session_id"))


def request(system, tools, *later, task="Use port 2."):
    return ChatRequest((ChatMessage("system", system), ChatMessage("user", task), *later), tools)


def bridge_of(asked):
    return client_to_fit(asked).bridge(asked)


def shown(asked):
    return fitted(client_to_fit(asked), bridge_of(asked), asked)


def exchange(made, result):
    return ChatMessage("assistant", "", (made,)), ChatMessage("tool", result, tool_call_id=made.id)


def listed(asked):
    return [one.name for one in shown(asked).tools if one.is_listed]


def test_only_known_passages_of_a_known_client_are_left_out():
    system = shown(request(CLAUDE, CLAUDE_TOOLS)).messages[0].text
    assert ("persistent" in system, "Anthropic" in system) == (False, False)
    assert "Indent with three spaces." in system
    assert "/work/shop" in system
    assert client_to_fit(request("You are a pirate.", CLAUDE_TOOLS)) is None


def test_a_tool_that_is_asked_for_later_is_described_there_and_the_prompt_only_grows():
    first = request(CLAUDE, CLAUDE_TOOLS)
    second = request(CLAUDE, CLAUDE_TOOLS, ChatMessage("assistant", "Done."), ChatMessage("user", "Search the web."))
    assert listed(first) == listed(second) == ["read", "write", "edit", "bash"]
    assert shown(second).messages[:2] == shown(first).messages
    assert '"WebSearch"' in shown(second).messages[-1].note
    assert [one.name for one in shown(second).callable_tools][4:] == ["WebSearch"]


def test_a_few_mcp_tools_are_all_shown_and_among_many_those_that_fit_the_request():
    def served(name, description):
        return replace(tool(f"mcp__shop__{name}"), description=description)

    wanted = served("t0", "Refund an invoice.")
    assert wanted.name in listed(request(CLAUDE, (*CLAUDE_TOOLS, wanted)))
    many = (wanted, *(served(f"t{n}", "Water a plant.") for n in range(1, 30)))
    assert listed(request(CLAUDE, CLAUDE_TOOLS + many, task="Refund invoice 7."))[4:] == [wanted.name]


@pytest.mark.parametrize(("system", "tools"), [(CLAUDE, CLAUDE_TOOLS), (CODEX, CODEX_TOOLS)])
@pytest.mark.parametrize(
    "made",
    [
        call("read", path="it's $(here).txt"),
        call("write", path="a.txt", content="EOF\n*** End Patch\n\n+1\n"),
        call("edit", path="a.txt", old="x = 1\ny = 2", new="-x"),
        call("bash", command="ls | wc -l"),
    ],
)
def test_a_call_goes_out_in_the_clients_form_and_comes_back_as_the_model_wrote_it(system, tools, made):
    sent = bridge_of(request(system, tools)).to_client(made, {"a.txt": "x = 1\ny = 2"})
    own = next(one for one in tools if one.name == sent.name)
    assert json.loads(sent.arguments).keys() == set(own.required)
    assert shown(request(system, tools, *exchange(sent, "ok"))).messages[2].tool_calls == (made,)


def test_claude_code_gets_absolute_paths_and_the_model_no_line_numbers():
    sent = bridge_of(request(CLAUDE, CLAUDE_TOOLS)).to_client(call("read", path="a.txt"), {})
    assert sent.parsed_arguments() == {"file_path": "/work/shop/a.txt"}
    assert shown(request(CLAUDE, CLAUDE_TOOLS, *exchange(sent, "1\tx\n2\t3\ty"))).messages[-1].text == "x\n3\ty"


def test_a_patch_takes_in_whole_lines_and_is_refused_where_it_could_hit_another_place():
    bridge = bridge_of(request(CODEX, CODEX_TOOLS))
    edit = call("edit", path="a.ini", old="1", new="2")
    assert (
        "\n-port = 1 # x\n+port = 2 # x\n"
        in bridge.to_client(edit, {"a.ini": "[a]\nport = 1 # x\n"}).parsed_arguments()["cmd"]
    )
    with pytest.raises(UnsendableError, match="exactly once"):
        bridge.to_client(edit, {"a.ini": "a = 1\nb = 1\n"})
    with pytest.raises(UnsendableError, match="one line"):
        bridge.to_client(call("write", path="a\nEOF\nrm b", content=""), {})


@pytest.mark.parametrize(
    ("result", "text", "is_error"),
    [
        ("Chunk ID: 1\nProcess exited with code 0\nOutput:\nx", "x", False),
        ("Chunk ID: 1\nProcess exited with code 2\nOutput:\nno", "no\nCommand exited with code 2", True),
        ("Wall time: 0.0 seconds\nOutput:\nExit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.", "Success.", False),
    ],
)
def test_codexs_results_lose_their_headers(result, text, is_error):
    last = shown(request(CODEX, CODEX_TOOLS, *exchange(call("exec_command", cmd="make"), result))).messages[-1]
    assert (last.text, last.is_error) == (text, is_error)


def test_an_edit_waits_for_the_files_text_and_may_end_on_its_last_line_break():
    bridge = bridge_of(request(CODEX, CODEX_TOOLS))
    edit = call("edit", path="a.py", old="return 1\n", new="return 2\n")
    assert bridge.to_client(edit, {}).parsed_arguments() == {"cmd": "cat -- a.py"}
    patch = bridge.to_client(edit, {"a.py": "def f():\n    return 1"}).parsed_arguments()["cmd"]
    assert "\n-    return 1\n+    return 2\n" in patch
