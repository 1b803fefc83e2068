"""`tandem mcp`: a running server's library, memory and deciders, and the kit, as MCP tools."""

import contextlib
import json
import logging
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any
from urllib.parse import quote, urlencode

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from tandem.kit.exits import FAILED, PASSED
from tandem.ops.client import Client, ServerError

MAX_FILE_CHARS = 100_000


@contextlib.contextmanager
def _told_to_the_model() -> Iterator[None]:
    try:
        yield
    except ServerError as error:
        raise ToolError(error.message) from None


def _segment(name: str) -> str:
    """With its dots escaped too, or `..` would lead to another route."""
    return quote(name, safe="").replace(".", "%2E")


class Tools:
    """Each docstring is what a model reads."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def search_skills(self, query: str, count: int = 5) -> str:
        """Search the skill library for guides on a task. Gives names and descriptions, best first."""
        return self._call("GET", f"/v1/library/search?{urlencode({'q': query, 'k': count})}")

    def read_skill(self, name: str) -> str:
        """Read a skill's guide, and the list of its files."""
        return self._call("GET", f"/v1/library/{_segment(name)}")

    def read_skill_file(self, name: str, path: str) -> str:
        """Read one of a skill's files as text."""
        with _told_to_the_model():
            text = self._client.fetch(f"/v1/library/{_segment(name)}/files/{_segment(path)}").decode(errors="replace")
        if len(text) > MAX_FILE_CHARS:
            return f"{text[:MAX_FILE_CHARS]}\n[Cut: the file has {len(text)} characters.]"
        return text

    def search_memory(self, query: str, count: int = 5) -> str:
        """Search the memories that were kept from earlier chats."""
        return self._call("GET", f"/v1/memory/search?{urlencode({'q': query, 'k': count})}")

    def ask_decider(
        self, question: str, text: str, choices: list[str] | None = None, scale: list[str] | None = None
    ) -> str:
        """Ask a small, quick model about a text. Give `choices`, a rising `scale`, or neither for yes or no."""
        return self._call(
            "POST", "/v1/laya/ask", {"question": question, "text": text, "choices": choices, "scale": scale}
        )

    def check_page(self, page: str, steps: list[str] | None = None) -> str:
        """Open a page (a file or a URL) in a real browser, and report its errors.

        Steps: click:SELECTOR, click:text=Label, type:SELECTOR=text, key:Name, wait:MS, read:JS, expect:JS
        """
        flags = [f"--url={self._client.url}", *(f"--step={step}" for step in steps or [])]
        target = f"./{page}" if page.startswith("-") else page
        command = [sys.executable, "-P", "-m", "tandem.ops", "drive", "page", target, *flags]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if done.returncode not in (PASSED, FAILED):
            raise ToolError(done.stderr.strip())
        return done.stdout

    def _call(self, method: str, path: str, body: Any = None) -> str:
        with _told_to_the_model():
            return json.dumps(self._client.call(method, path, body), ensure_ascii=False)


def mcp_server(client: Client) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer("tandem", version=version("tandem-conductor"))
    logging.getLogger("httpx").setLevel(logging.WARNING)
    tools = Tools(client)
    for tool in (tools.search_skills, tools.read_skill, tools.read_skill_file, tools.search_memory, tools.ask_decider):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    server.add_tool(tools.check_page, structured_output=False)
    return server
