"""A worker actor's mailbox."""

import asyncio
import inspect
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx
from pydantic import ValidationError
from pydantic_core import to_json

from tandem.actors.actor import Actor, handles
from tandem.actors.chat.request import ToolCall
from tandem.actors.errors import FailedError, StartupError, first_line
from tandem.actors.messages.worker import BlockResult, BuildTools, RunBlock
from tandem.actors.settings import Settings
from tandem.packages import Block, Context, HireError, hire_workforce
from tandem.packages.workforce.blocks import ToolSpec
from tandem.packages.workforce.reader import WorkerRecord
from tandem.packages.workforce.registry import OnFirstUse, Registry

log = logging.getLogger(__name__)

MAX_RESULT_CHARS = 8_000

_MAX_CALLS_AT_ONCE = 128


def _capped(text: str) -> str:
    if len(text) > MAX_RESULT_CHARS:
        notice = f"[Cut: the result has {len(text)} characters, and the limit is {MAX_RESULT_CHARS}.]"
        text = f"{text[:MAX_RESULT_CHARS]}\n{notice}"
    return text.encode(errors="replace").decode()


def _as_text(result: Any) -> str:
    if isinstance(result, str):
        return result
    return to_json(result, fallback=str, inf_nan_mode="strings").decode()


def _wrong_arguments(error: ValidationError) -> str:
    problems = []
    for problem in error.errors():
        place = ".".join(map(str, problem["loc"])) or "arguments"
        problems.append(f"{place}: {problem['msg']}")
    return f"Error: wrong arguments, so the tool did not run. {'; '.join(problems)}."


class WorkerActor(Actor):
    """Owns one worker's blocks and their stores. Its death fails the calls in flight, which are never repeated."""

    def __init__(self, record: WorkerRecord, registry: Registry, settings: Settings, url: str) -> None:
        os.environ["TANDEM_URL"] = url
        self._url = url
        self._headers = {}
        if settings.api_key and (key := settings.api_key.get_secret_value()):
            self._headers["Authorization"] = f"Bearer {key}"
        try:
            (self._seat,) = hire_workforce([record.tools_only()], **registry.loaded())
        except HireError as error:
            raise StartupError(" ".join(str(error).split())) from None
        # With asyncio's few threads, a call could spend its time limit waiting for one.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_MAX_CALLS_AT_ONCE))
        self._built: dict[str, Block] = {}
        openers = dict(self._seat.kind.stores)
        for tool in self._seat.tools.values():
            openers.update(tool.stores)
        stores = OnFirstUse(openers)
        self._context = Context(self._seat.id, self._seat.settings, stores, self._ask)
        self._mcp = {}
        if servers := self._seat.equipment.mcp_servers:
            from tandem.actors.worker.mcp_tools import McpTools  # the SDK takes a second to import

            self._mcp = {name: McpTools(name, server, settings.workforce) for name, server in servers.items()}

    @handles(BuildTools)
    async def build_tools(self, _: BuildTools) -> list[ToolSpec]:
        built: list[Block] = []
        try:
            for build in self._seat.equipment.tools_per_turn:
                built += await asyncio.to_thread(build)
        except Exception as error:
            problem = f"A preset of {self._seat.id} could not build its tools: {first_line(error)}."
            raise FailedError(problem) from None
        self._built |= {tool.name: tool for tool in built}
        listed = await asyncio.gather(*(server.specs() for server in self._mcp.values()))
        return [*(tool.spec for tool in built), *(spec for specs in listed for spec in specs)]

    @handles(RunBlock)
    async def run_block(self, message: RunBlock) -> BlockResult:
        block = self._seat.tools.get(message.name) or self._built.get(message.name)
        if block is None:
            return await self._call_mcp(message)
        try:
            keywords = block.keywords(message.arguments, self._context)
        except ValidationError as error:
            return BlockResult(_capped(_wrong_arguments(error)), ok=False)
        try:
            if inspect.iscoroutinefunction(block.function):
                result = await block(**keywords)
            else:
                result = await asyncio.to_thread(block, **keywords)
            text = _as_text(result)
        except BaseException as error:  # sys.exit() in a block is its failure, not this process's end
            log.warning("The block %s raised %s", block.name, type(error).__name__, exc_info=error)
            return BlockResult(_capped(f"Error: {type(error).__name__}: {error}"), ok=False)
        return BlockResult(_capped(text), ok=True)

    async def _call_mcp(self, message: RunBlock) -> BlockResult:
        server, _, name = message.name.partition("__")
        if server not in self._mcp:
            return BlockResult(f"Error: there is no tool {message.name}.", ok=False)
        call = ToolCall("", name, message.arguments)
        if not call.has_whole_arguments:
            return BlockResult("Error: the arguments are no JSON object, so the tool did not run.", ok=False)
        result = await self._mcp[server].call(name, call.parsed_arguments())
        return BlockResult(_capped(result.text), result.ok)

    def _ask(self, question: str, **fields: Any) -> dict[str, Any]:
        body = {"question": question, **fields}
        url = f"{self._url}/v1/laya/ask"
        response = httpx.post(url, json=body, headers=self._headers, timeout=65, trust_env=False)
        answer: dict[str, Any] = response.json()
        if "error" in answer:
            raise FailedError(answer["error"]["message"])
        return answer
