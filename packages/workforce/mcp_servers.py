"""The MCP servers that a worker names, as its WORKER.md declares them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError, model_validator

MAX_SERVERS = 16


class McpServer(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    type: Literal["stdio", "http", "streamable-http"] | None = None  # as other clients' settings have it
    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    url: str | None = Field(None, pattern=r"^https?://")
    headers: dict[str, str] = {}
    tools: list[str] | None = None  # absent: all that it offers

    @model_validator(mode="after")
    def _one_way_to_reach_it(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give one of `command` and `url`")
        if self.type and (self.type == "stdio") != bool(self.command):
            raise ValueError(f"`type: {self.type}` needs `{'command' if self.type == 'stdio' else 'url'}`")
        return self


_Name = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=64)]
_SERVERS: TypeAdapter[dict[str, McpServer]] = TypeAdapter(
    Annotated[dict[_Name, McpServer], Field(max_length=MAX_SERVERS)]
)


def declared_servers(declared: Mapping[str, Any], faults: list[str]) -> dict[str, McpServer]:
    try:
        return _SERVERS.validate_python(declared.get("mcp", {}))
    except ValidationError as error:
        for problem in error.errors():
            key = ".".join(map(str, ("mcp", *problem["loc"])))
            faults.append(f"has a fault at `{key}:` in WORKER.md: {problem['msg'].removeprefix('Value error, ')}.")
        return {}
