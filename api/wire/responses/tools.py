"""This format's tools as plain functions, which is all that a model's template knows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tandem.actors.chat.request import Tool, annotated_effect
from tandem.actors.errors import BadRequestError
from tandem.api.wire.checks import MAX_TOOLS
from tandem.api.wire.responses.body import InnerTool, ListedTool, ResponsesBody

TOOL_SEARCH = "tool_search"
CUSTOM_ARGUMENT = "input"  # a custom tool takes free text, which the model writes as this one argument

_CUSTOM_SCHEMA = {"type": "object", "properties": {CUSTOM_ARGUMENT: {"type": "string"}}, "required": [CUSTOM_ARGUMENT]}


def flat_name(namespace: str | None, name: str) -> str:
    if not namespace:
        return name
    return f"{namespace.rstrip('_')}__{name}"


@dataclass(frozen=True, slots=True)
class ClientTool:
    namespace: str | None
    name: str
    type: str
    function: Tool


def listed(tools: Iterable[ListedTool]) -> Iterator[tuple[str | None, InnerTool]]:
    for tool in tools:
        if tool.type == "namespace":
            yield from ((tool.name, inner) for inner in tool.tools)
        else:
            yield None, tool


def _is_the_clients(tool: InnerTool) -> bool:
    return tool.type in ("function", "custom") or (tool.type == TOOL_SEARCH and tool.execution == "client")


def _function(name: str, tool: InnerTool) -> Tool:
    description = tool.description or ""
    if tool.type != "custom":
        return Tool(name, description, tool.parameters or {}, effect=annotated_effect(tool.annotations))
    if tool.format and tool.format.definition:
        description += f"\n`{CUSTOM_ARGUMENT}` follows this {tool.format.syntax} grammar:\n{tool.format.definition}"
    return Tool(name, description.strip(), _CUSTOM_SCHEMA)


def client_tools(body: ResponsesBody) -> dict[str, ClientTool]:
    """By the name that the model sees. Those that the client's searches have found come after the listed ones."""
    tools: dict[str, ClientTool] = {}
    for tool in _clients_among(body.tools or []):
        if tool.function.name in tools:
            raise BadRequestError(f"There are two tools named {tool.function.name!r}. Rename one.", param="tools")
        _add(tools, tool)
    for item in [] if isinstance(body.input, str) else body.input:
        for tool in _clients_among(item.tools):
            if tool.function.name not in tools:
                _add(tools, tool)
    return tools


def _add(tools: dict[str, ClientTool], tool: ClientTool) -> None:
    if len(tools) == MAX_TOOLS:
        raise BadRequestError(f"A request may have {MAX_TOOLS} tools, in all its namespaces.", param="tools")
    tools[tool.function.name] = tool


def _clients_among(tools: Iterable[ListedTool]) -> Iterator[ClientTool]:
    for namespace, tool in listed(tools):
        if not _is_the_clients(tool):
            continue
        if not (name := TOOL_SEARCH if tool.type == TOOL_SEARCH else tool.name):
            raise BadRequestError(f"A {tool.type} tool needs a `name` beside its `type`.", param="tools")
        yield ClientTool(namespace, name, tool.type, _function(flat_name(namespace, name), tool))


def hosted_tools(body: ResponsesBody) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tool.type for _, tool in listed(body.tools or []) if not _is_the_clients(tool)))
