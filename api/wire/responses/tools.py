"""This format's tools as plain functions, which is all that a model's template knows."""

from collections.abc import Iterator
from dataclasses import dataclass

from tandem.actors.chat.request import Tool, annotated_effect
from tandem.actors.errors import BadRequestError
from tandem.api.wire.checks import MAX_TOOLS
from tandem.api.wire.responses.body import InnerTool, ResponsesBody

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
    is_custom: bool
    function: Tool


def _listed(body: ResponsesBody) -> Iterator[tuple[str | None, InnerTool]]:
    for tool in body.tools or []:
        if tool.type == "namespace":
            yield from ((tool.name, inner) for inner in tool.tools)
        else:
            yield None, tool


def _is_the_clients(tool: InnerTool) -> bool:
    return tool.type in ("function", "custom")


def _function(name: str, tool: InnerTool) -> Tool:
    description = tool.description or ""
    if tool.type == "function":
        return Tool(name, description, tool.parameters or {}, effect=annotated_effect(tool.annotations))
    if tool.format and tool.format.definition:
        description += f"\n`{CUSTOM_ARGUMENT}` follows this {tool.format.syntax} grammar:\n{tool.format.definition}"
    return Tool(name, description.strip(), _CUSTOM_SCHEMA)


def client_tools(body: ResponsesBody) -> dict[str, ClientTool]:
    """By the name that the model sees."""
    tools: dict[str, ClientTool] = {}
    for namespace, tool in _listed(body):
        if not _is_the_clients(tool):
            continue
        if not tool.name:
            raise BadRequestError(f"A {tool.type} tool needs a `name` beside its `type`.", param="tools")
        name = flat_name(namespace, tool.name)
        if name in tools:
            raise BadRequestError(f"There are two tools named {name!r}. Rename one.", param="tools")
        if len(tools) == MAX_TOOLS:
            raise BadRequestError(f"A request may have {MAX_TOOLS} tools, in all its namespaces.", param="tools")
        tools[name] = ClientTool(namespace, tool.name, tool.type == "custom", _function(name, tool))
    return tools


def hosted_tools(body: ResponsesBody) -> tuple[str, ...]:
    return tuple(dict.fromkeys(tool.type for _, tool in _listed(body) if not _is_the_clients(tool)))
