"""The pieces of a backend's tool calls, mended into a stream that a client can read."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic_core import to_json

from tandem.actors.chat.events import ToolCallDelta
from tandem.actors.chat.request import Json, ToolCall, new_call_id

_OWN_CALL_FIELDS = {"index", "id", "type", "function"}
_MAX_NAME_CHARS = 1_000
_MAX_FALSE_ENDS = 256  # each is found by reading all of a call's arguments again


@dataclass(slots=True)
class _Call:
    given_id: str
    head: ToolCallDelta
    arguments: list[str] = field(default_factory=list)  # its head is held back until there are some
    false_ends: int = 0

    def is_continued_by(self, given_id: str, name: str, arguments: str) -> bool:
        """A piece begins another call if it has another id, or a name when this call is complete."""
        if given_id not in ("", self.given_id):
            return False
        if given_id and not arguments:
            return True
        may_be_complete = name and self.arguments and self.arguments[-1].rstrip().endswith("}")
        if not may_be_complete or arguments.lstrip()[:1] not in ("", "{"):
            return True
        return not self._has_ended()

    def _has_ended(self) -> bool:
        if self.false_ends >= _MAX_FALSE_ENDS:
            return False
        is_whole = ToolCall("", "", "".join(self.arguments)).has_whole_arguments
        self.false_ends += not is_whole
        return is_whole

    def add_name(self, name: str) -> None:
        """Some servers send it in pieces, and some repeat it."""
        if not self.arguments:
            whole = name if name.startswith(self.head.name) else self.head.name + name
            self.head = replace(self.head, name=whole[:_MAX_NAME_CHARS])

    def add_arguments(self, arguments: str) -> ToolCallDelta:
        self.arguments.append(arguments)
        if len(self.arguments) == 1:
            return replace(self.head, arguments=arguments)
        return ToolCallDelta(self.head.index, arguments)


class CallReader:
    """Some servers give no index or no id, and some give parallel calls the same index."""

    def __init__(self) -> None:
        self.calls: list[_Call] = []
        self._open: dict[Any, _Call] = {}  # by the backend's index
        self._ids: set[str] = set()

    def read(self, piece: Json, *, is_whole: bool = False) -> Iterator[ToolCallDelta]:
        index = piece.get("index")
        given_id = "" if piece.get("id") is None else str(piece["id"])
        function = piece.get("function") or {}
        name = str(function.get("name") or "")
        arguments = function.get("arguments", "")
        if not isinstance(arguments, str | None):
            arguments = to_json(arguments).decode()

        call = self._open.get(index)
        if call is None or is_whole or not call.is_continued_by(given_id, name, arguments or ""):
            if self.calls and not self.calls[-1].arguments:  # clients want the heads in order
                yield self.calls[-1].add_arguments("")
            call = self._open[index] = self._begin(given_id, piece)
        call.add_name(name)
        if arguments:
            yield call.add_arguments(arguments)

    def finish(self, *, is_cut: bool) -> Iterator[ToolCallDelta]:
        """A call that has no arguments gets an empty object."""
        for call in self.calls:
            if not is_cut and not "".join(call.arguments).strip():
                yield call.add_arguments("{}")
            elif not call.arguments:
                yield call.add_arguments("")

    def _begin(self, given_id: str, piece: Json) -> _Call:
        own_id = given_id
        if not given_id or given_id in self._ids:
            own_id = new_call_id()
        self._ids.add(own_id)
        extra = {key: value for key, value in piece.items() if key not in _OWN_CALL_FIELDS and value is not None}
        self.calls.append(_Call(given_id, ToolCallDelta(len(self.calls), "", own_id, extra=extra or None)))
        return self.calls[-1]
