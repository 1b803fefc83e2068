"""The kind `tables`: rows in memory, and tools that find, add, update or delete them. A world's file says it all."""

import json

from tandem.actors.chat.request import Json
from tandem.ops.measure.worlds.base import State, ToolError, World
from tandem.ops.measure.worlds.task import TableTool, Task

MAX_ROWS_SHOWN = 50


def _schema(tool: TableTool) -> Json:
    properties = {
        name.removesuffix("?"): {"type": "string", "enum": kind} if isinstance(kind, list) else {"type": kind}
        for name, kind in tool.arguments.items()
    }
    required = [name for name in tool.arguments if not name.endswith("?")]
    parameters = {"type": "object", "properties": properties, "required": required}
    return {
        "type": "function",
        "function": {"name": tool.name, "description": tool.description, "parameters": parameters},
    }


def _text(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _holds(row: Json, column: str, wanted: object) -> bool:
    """An argument that is no column is looked for in all of them."""
    if column not in row:
        return any(_holds(row, other, wanted) for other in row)
    if not isinstance(wanted, str):
        return _text(wanted) == _text(row[column])
    return wanted.strip().casefold() in _text(row[column]).casefold()


class Tables(World):
    """A table's first column is its id."""

    is_judged_by_reference = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.system = task.world.system
        self.tools = list(map(_schema, task.world.tools))
        self._tools = {tool.name: tool for tool in task.world.tools}
        self._tables = {name: [dict(row) for row in rows] for name, rows in task.world.tables.items()}
        self._id_columns = {name: next(iter(rows[0])) for name, rows in self._tables.items()}

    def state(self) -> State:
        return {
            f"{name}/{row[self._id_columns[name]]}/{column}": _text(value).casefold()
            for name, rows in self._tables.items()
            for row in rows
            for column, value in row.items()
        }

    def error(self, message: str) -> str:
        return json.dumps({"error": message}, ensure_ascii=False)

    def perform(self, name: str, arguments: Json) -> str:
        return json.dumps(self._result(self._tools[name], arguments), ensure_ascii=False, default=str)

    def _result(self, tool: TableTool, arguments: Json) -> object:
        rows, id_column = self._tables[tool.table], self._id_columns[tool.table]
        if tool.does == "find":
            choices = {name.removesuffix("?") for name, kind in tool.arguments.items() if isinstance(kind, list)}
            found = (row for row in rows if all(_holds(row, *item) for item in arguments.items()))
            exact = [(column, value) for column, value in arguments.items() if column in choices]
            return [row for row in found if all(row.get(key, value) == value for key, value in exact)][:MAX_ROWS_SHOWN]
        if tool.does == "add":
            count = sum(str(row[id_column]).startswith("new") for row in rows)
            rows.append({id_column: f"new{count + 1}"} | arguments | tool.sets)
            return rows[-1]
        (_, wanted), *others = arguments.items()
        row = next((row for row in rows if _text(row[id_column]).casefold() == _text(wanted).casefold()), None)
        if row is None:
            raise ToolError(f"There is no {id_column} '{_text(wanted)}'.")
        if tool.does == "delete":
            rows.remove(row)
            return {"deleted": row[id_column]}
        row.update(others, **tool.sets)
        return row
