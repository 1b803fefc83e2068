"""A world made from a real session. A call gets the result that it got then, and nothing is run."""

import json

from tandem.actors.chat.request import Json, Tool, ToolCall
from tandem.api.reading.actions import Action
from tandem.ops.measure.worlds.base import State, World
from tandem.ops.measure.worlds.task import Task


def call_key(name: str, arguments: Json) -> str:
    return f"{name} {json.dumps(arguments, sort_keys=True, ensure_ascii=False)}"


def changes_something(schemas: list[Json], looking: list[str], call: ToolCall) -> bool:
    function: Json = next((one["function"] for one in schemas if one["function"]["name"] == call.name), {})
    tool = Tool(call.name, parameters=function.get("parameters") or {})
    action = Action(call, tool)
    return call.name not in looking and (action.kind != "shell" or action.line.effect != "looks")


class Recorded(World):
    """Its state is the set of the calls made that change something."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.system = task.world.system
        self.tools = task.world.schemas
        self._looking = task.world.looking
        self._results: dict[str, list[str]] = {}
        for one in task.results:
            self._results.setdefault(call_key(one.tool, one.arguments), []).append(one.result)
        self._changes: State = {}

    def state(self) -> State:
        return dict(self._changes)

    def error(self, message: str) -> str:
        return f"Error: {message}"

    def call(self, name: str, arguments: str | Json) -> str:
        call = ToolCall("", name, arguments if isinstance(arguments, str) else json.dumps(arguments))
        if not call.has_whole_arguments or all(one["function"]["name"] != name for one in self.tools):
            return self.error("There is no such tool, or its arguments are not valid JSON.")
        key = call_key(name, call.parsed_arguments())
        if changes_something(self.tools, self._looking, call):
            self._changes[key] = "made"
        if not (results := self._results.get(key)):
            return "Done." if key in self._changes else self.error("The result of this call was not recorded.")
        return results.pop(0) if results[1:] else results[0]
