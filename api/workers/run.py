"""A worker's work on one turn, or on one delegated task."""

from collections import Counter
from dataclasses import dataclass, field, replace

from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool, annotated_effect
from tandem.actors.errors import BadRequestError
from tandem.actors.messages.worker import BuildTools
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.workers.processes import Processes
from tandem.api.workers.steps import HiddenSteps
from tandem.packages.workforce.profile import DELEGATE, WorkerProfile


@dataclass(slots=True)
class Run:
    worker: WorkerProfile
    turn: Turn
    request: ChatRequest  # with the worker's instructions and tools
    own_tools: set[str]
    ask_model: Rest
    hidden: HiddenSteps | None = None  # a delegate has no next turn
    depth: int = 0
    steps: list[ChatMessage] = field(default_factory=list)
    already_run: dict[tuple[str, str], str] = field(default_factory=dict)  # by a try that broke off
    prompt_tokens: int = 0  # of the latest step
    completion_tokens: int = 0  # of all its steps, and of its delegates'

    @property
    def tokens_left(self) -> int | None:
        if self.request.max_tokens is None:
            return None
        return max(0, self.request.max_tokens - self.completion_tokens)

    def is_delegation(self, tool: str) -> bool:
        return tool == DELEGATE and bool(self.worker.delegates)


def _delegate_tool(worker: WorkerProfile) -> Tool:
    properties = {
        "worker": {"type": "string", "enum": list(worker.delegates)},
        "task": {"type": "string"},
    }
    schema = {"type": "object", "properties": properties, "required": ["worker", "task"]}
    description = "Hand a task to another worker and get its answer. It sees only the task."
    return Tool(DELEGATE, description, schema)


async def _tools_of(worker: WorkerProfile, processes: Processes) -> list[Tool]:
    specs = list(worker.tools)
    if worker.tools_vary:
        specs += await processes.ask(worker.id, BuildTools())
    tools = [
        Tool(spec.name, spec.description, spec.parameters, effect=annotated_effect(spec.annotations)) for spec in specs
    ]
    if worker.delegates:
        tools.append(_delegate_tool(worker))
    return tools


def _check_tools(worker: WorkerProfile, own_tools: list[Tool], request: ChatRequest) -> None:
    counts = Counter(tool.name for tool in request.tools)
    for tool in own_tools:
        if counts[tool.name] > 1:
            message = f"There are two tools named {tool.name!r}, one of them {worker.id}'s. Rename one."
            raise BadRequestError(message, param="tools")
    if request.tool_choice == "required" and not request.tools:
        message = f"`tool_choice: required` needs tools, and {worker.id} has none."
        raise BadRequestError(message, param="tool_choice")


async def prepare_run(
    worker: WorkerProfile, turn: Turn, request: ChatRequest, ask_model: Rest, processes: Processes
) -> Run:
    own_tools = await _tools_of(worker, processes)
    messages = request.messages
    if worker.instructions:
        messages = (ChatMessage("system", worker.instructions), *messages)
    request = replace(request, messages=messages, tools=(*own_tools, *request.tools))
    _check_tools(worker, own_tools, request)
    if request.tool_choice == "none":
        own_tools = []
    return Run(worker, turn, request, {tool.name for tool in own_tools}, ask_model)
