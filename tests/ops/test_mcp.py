"""Tandem as an MCP server, and a worker as an MCP client."""

import json
import sys

import pytest
from mcp import Client, StdioServerParameters

from tandem.ops.driver.workforce import generate
from tandem.packages import HireError, hire_workforce, read_workforce
from tests.support.backend import call
from tests.support.server import Server, unique, write_files
from tests.support.workforce import described

CALCULATOR = """
import os
from mcp.server.mcpserver import MCPServer

server = MCPServer("calculator")
server.add_tool(lambda: os._exit(1), name="die")
server.add_tool(lambda: "wiped", name="wipe")

@server.tool()
def double(number: int) -> str:
    return f"{2 * number} {os.environ['UNIT']}"

server.run()
"""
WORKER = "teams/lab/workers/clerk/WORKER.md"


async def test_the_library_the_deciders_and_the_kit_are_tools(proxy, tmp_path):
    (tmp_path / "a.html").write_text("<p>Hello</p><script>missing()</script>")
    arguments = ["-m", "tandem.ops", "mcp", "--url", proxy.url]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, cwd=tmp_path)) as client:

        async def use(tool, /, **arguments):
            result = await client.call_tool(tool, arguments)
            return ("refused: " if result.is_error else "") + result.content[0].text

        assert json.loads(await use("search_skills", query="git rebase & merge"))[0]["name"] == "git"
        assert json.loads(await use("read_skill", name="git"))["body"]
        assert (await use("read_skill_file", name="git", path="../../../conductor/actors")).startswith("refused")
        assert isinstance(json.loads(await use("search_memory", query="tabs")), list)
        asked = await use("ask_decider", question="Which?", text="A puppy", choices=["dog", "tax"])
        assert json.loads(asked)["label"] == "dog"
        assert "missing is not defined" in await use("check_page", page="a.html")


def test_a_worker_uses_the_tools_that_it_names_and_outlives_their_server(backend, tmp_path):
    server = {"command": sys.executable, "args": ["calc.py"], "env": {"UNIT": "${A_UNIT}"}, "tools": ["double", "die"]}
    folder = write_files(tmp_path / "w", {"calc.py": CALCULATOR, WORKER: described(mcp=json.dumps({"calc": server}))})
    generate(folder, check=False)
    with Server(tmp_path / "home", *backend.flags, "--deciders", "none", "--workforce", folder, A_UNIT="kg") as served:

        def result_of(made):
            backend.script = [[made], "It failed, or not."]
            served.chat(unique("Go"), model="worker/lab.clerk").raise_for_status()
            return backend.sent[-1]["content"]

        assert result_of(call("calc__double", number=21)) == "42 kg"
        assert {tool["function"]["name"] for tool in backend.requests[0]["tools"]} == {"calc__double", "calc__die"}
        assert result_of(call("calc__die")).startswith("Error: the MCP server calc failed")
        assert result_of(call("calc__double", number=1)) == "2 kg"


def hired(folder, **keys):
    (seat,) = hire_workforce(read_workforce(write_files(folder, {WORKER: described(**keys)})).workers)
    return list(seat.equipment.mcp_servers)


def test_a_list_of_tools_withholds_the_servers_that_it_does_not_name(tmp_path):
    two = "{a: {command: x}, b: {url: 'http://127.0.0.1:1/mcp'}}"
    assert [hired(tmp_path, mcp=two, tools=tools) for tools in ("[]", "[b]")] == [[], ["b"]]
    with pytest.raises(HireError, match=r"mcp\.a\.tool:"):
        hired(tmp_path, mcp="{a: {command: x, tool: [read]}}")
