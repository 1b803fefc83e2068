"""What a kind of world must offer, and how a model's call reaches it."""

import json
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from tandem.actors.chat.request import Json
from tandem.ops.measure.worlds.task import Task

State = dict[str, str]
REFUSED = "The user refused this call. Nothing was changed."


class ToolError(Exception):
    """The model reads its message as the call's result."""


def tool(name: str, description: str, /, **types: str) -> Json:
    properties = {argument: {"type": kind} for argument, kind in types.items()}
    parameters = {"type": "object", "properties": properties, "required": list(types)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _converted(name: str, value: Any, kind: str) -> str | float:
    """As lenient as common agents are: 12 passes for "12", and the reverse."""
    if type(value) not in (str, int, float):
        raise ToolError(f"{name} must be a {kind}.")
    if kind == "string":
        return str(value)
    try:
        return float(value)
    except (ValueError, OverflowError):
        raise ToolError(f"{name} must be a {kind}.") from None


class World(ABC):
    system: str
    tools: list[Json]
    is_judged_by_reference: ClassVar[bool] = False  # the state must end as the task's own calls leave it
    allows_new_keys: ClassVar[bool] = False
    max_tokens: ClassVar[int] = 300  # of one completion

    def __init__(self, task: Task) -> None:
        self._fails_once = task.fails_once
        self._user_refuses = task.user_refuses

    @abstractmethod
    def state(self) -> State: ...

    def restore(self, state: State) -> None:
        """For a world in which a user may refuse a call."""
        raise NotImplementedError

    @abstractmethod
    def error(self, message: str) -> str: ...

    def succeeds(self, command: str) -> bool:
        return False

    def perform(self, name: str, arguments: Json) -> str:
        """Each tool is the method of its name, unless a world says otherwise."""
        return str(getattr(self, name)(**arguments))

    def call(self, name: str, arguments: str | Json) -> str:
        try:
            return self._run(name, self._parsed(name, arguments))
        except ToolError as error:
            return self.error(str(error))

    def _run(self, name: str, arguments: Json) -> str:
        if name == self._fails_once:
            self._fails_once = None
            raise ToolError("The service is busy. Try again.")
        before = self.state() if self._user_refuses else {}
        result = self.perform(name, arguments)
        if self._user_refuses and self.state() != before:
            self._user_refuses = False
            self.restore(before)
            raise ToolError(REFUSED)
        return result

    def _parsed(self, name: str, arguments: str | Json) -> Json:
        schemas = {each["function"]["name"]: each["function"]["parameters"] for each in self.tools}
        if name not in schemas:
            raise ToolError(f"Tool {name} not found.")
        try:
            given = json.loads(arguments) if isinstance(arguments, str) else arguments
        except ValueError:
            raise ToolError("The arguments are not valid JSON.") from None
        parsed = {}
        for argument, schema in schemas[name]["properties"].items():
            if not isinstance(given, dict) or given.get(argument) is None:
                if argument in schemas[name].get("required", ()):
                    raise ToolError(f"Missing required argument: {argument}.")
                continue
            parsed[argument] = _converted(argument, given[argument], schema["type"])
            if parsed[argument] not in schema.get("enum", [parsed[argument]]):
                raise ToolError(f"{argument} must be one of {', '.join(schema['enum'])}.")
        return parsed
