"""One MCP server's tools, for a worker. The server is started on first use, and again if it has gone."""

import asyncio
import contextlib
import json
import os
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import (
    CallToolResult,
    ContentBlock,
    EmbeddedResource,
    ResourceLink,
    TextContent,
    TextResourceContents,
    Tool,
)
from pydantic_core import to_json

from tandem.actors.actor import in_background
from tandem.actors.chat.request import Json
from tandem.actors.errors import FailedError, first_line
from tandem.actors.messages.worker import BlockResult
from tandem.packages.workforce.blocks import ToolSpec
from tandem.packages.workforce.mcp_servers import McpServer

SEPARATOR = "__"  # no block's name has it
MAX_TOOLS = 128


def _expanded(values: Mapping[str, str]) -> dict[str, str]:
    """So that a secret can stay in the server's environment."""
    return {name: os.path.expandvars(value) for name, value in values.items()}


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return first_line(error)


def _part_text(part: ContentBlock) -> str:
    match part:
        case TextContent(text=text) | EmbeddedResource(resource=TextResourceContents(text=text)):
            return text
        case ResourceLink(uri=uri):
            return f"[A link to {uri}]"
    return f"[{part.type} left out]"


def _is_json_of(value: object, text: str) -> bool:
    """Servers should repeat their structured result as text, and the SDK wraps a plain one in `result`."""
    written: object = text
    with contextlib.suppress(ValueError, RecursionError):
        written = json.loads(text)
    return value in (written, {"result": written}, {"result": text})


def result_text(result: CallToolResult) -> str:
    parts = list(map(_part_text, result.content))
    structured = result.structured_content
    if (
        structured is not None
        and structured != {"result": parts}
        and not any(_is_json_of(structured, part) for part in parts)
    ):
        parts.append(to_json(structured).decode())
    return "\n".join(parts)


class McpTools:
    def __init__(self, name: str, server: McpServer, folder: Path | None) -> None:
        self._name = name
        self._server = server
        self._folder = folder
        self._client: asyncio.Future[Client] | None = None
        self._hang_up = asyncio.Event()

    async def specs(self) -> list[ToolSpec]:
        """Listing changes nothing, so a connection that has died is replaced at once."""
        try:
            with contextlib.suppress(Exception):
                if self._client:
                    return await self._listed()
            self._disconnect()
            return await self._listed()
        except Exception as error:  # the SDK passes on its transports' errors
            self._disconnect()
            raise FailedError(f"The MCP server {self._name} does not answer: {_cause(error)}.") from None

    async def call(self, name: str, arguments: Json) -> BlockResult:
        if not self._allows(name):
            return BlockResult(f"Error: there is no tool {self._name}{SEPARATOR}{name}.", ok=False)
        try:
            result = await (await self._connected()).call_tool(name, arguments)
        except Exception as error:
            return BlockResult(f"Error: the MCP server {self._name} failed: {_cause(error)}.", ok=False)
        if result.is_error:
            return BlockResult(f"Error: {result_text(result)}", ok=False)
        return BlockResult(result_text(result), ok=True)

    def _allows(self, name: str) -> bool:
        return self._server.tools is None or name in self._server.tools

    async def _listed(self) -> list[ToolSpec]:
        client = await self._connected()
        tools: list[Tool] = []
        cursor = None
        for _ in range(MAX_TOOLS):
            page = await client.list_tools(cursor=cursor, cache_mode="bypass")
            tools += (tool for tool in page.tools if self._allows(tool.name))
            if not (cursor := page.next_cursor):
                break
        if len(tools) > MAX_TOOLS:
            raise ValueError(f"it has more than {MAX_TOOLS} tools; choose some with `tools:`")
        return list(map(self._spec, tools))

    def _spec(self, tool: Tool) -> ToolSpec:
        annotations = tool.annotations.model_dump(by_alias=True) if tool.annotations else None
        return ToolSpec(self._name + SEPARATOR + tool.name, tool.description or "", tool.input_schema, annotations)

    async def _connected(self) -> Client:
        if self._client is None:
            self._client = asyncio.get_running_loop().create_future()
            self._hang_up = asyncio.Event()
            in_background(self._hold(self._client, self._hang_up))
        return await asyncio.shield(self._client)

    def _disconnect(self) -> None:
        self._hang_up.set()
        self._client = None

    async def _hold(self, connected: asyncio.Future[Client], hang_up: asyncio.Event) -> None:
        """The SDK wants a connection closed by the task that opened it."""
        try:
            async with self._opened() as client:
                connected.set_result(client)
                await hang_up.wait()
        except Exception as error:
            if not connected.done():
                connected.set_exception(error)

    @contextlib.asynccontextmanager
    async def _opened(self) -> AsyncIterator[Client]:
        server = self._server
        if server.url:
            async with (
                httpx2.AsyncClient(headers=_expanded(server.headers), timeout=None) as http,
                Client(streamable_http_client(server.url, http_client=http)) as client,
            ):
                yield client
        else:
            env = {"TANDEM_URL": os.environ["TANDEM_URL"]} | _expanded(server.env)
            program = StdioServerParameters(command=server.command or "", args=server.args, env=env, cwd=self._folder)
            async with Client(program) as client:
                yield client
