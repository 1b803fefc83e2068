"""Collects the calls that a dialect reads, and lets them go as deltas."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tandem.actors.chat.dialects.reader import MalformedError
from tandem.actors.chat.events import ToolCallDelta
from tandem.actors.chat.request import Tool, new_call_id

MAX_NAME_CHARS = 256


class EnoughCallsError(Exception):
    """A second call begins, where only one is wanted."""


@dataclass(slots=True)
class _Call:
    index: int
    name: str
    unsent: list[str] = field(default_factory=list)  # pieces of its arguments
    announced: bool = False


class CallSink:
    """A call counts once its block is closed. Until then a stream lacks its last brace, and so is no valid call."""

    def __init__(self, tools: Sequence[Tool], *, stream: bool, one_call: bool) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self._stream = stream
        self._one_call = one_call
        self._open: list[_Call] = []  # those of the block that is being read
        self._deltas: list[ToolCallDelta] = []
        self.count = 0

    def begin(self, name: str) -> None:
        """A call to an unknown tool is passed on: the client will say so."""
        if not name or not name.isprintable() or len(name) > MAX_NAME_CHARS:
            raise MalformedError
        if self._open and self._one_call:
            raise EnoughCallsError
        if self._open and self._stream:
            self._send(self._open[-1])
        self._open.append(_Call(self.count + len(self._open), name))

    def write(self, arguments: str) -> None:
        self._open[-1].unsent.append(arguments)

    def commit(self) -> None:
        for call in self._open:
            self._send(call)
        self.count += len(self._open)
        self._open = []

    def abandon(self) -> bool:
        """Whether the block can still be shown as text, since nothing of it has been sent."""
        announced = sum(call.announced for call in self._open)
        self.count += announced
        self._open = []
        return not announced

    def take(self) -> tuple[ToolCallDelta, ...]:
        if self._stream and self._open:
            self._send(self._open[-1], keep_closing_brace=True)
        deltas = tuple(self._deltas)
        self._deltas = []
        return deltas

    def _send(self, call: _Call, *, keep_closing_brace: bool = False) -> None:
        arguments = "".join(call.unsent)
        call.unsent = []
        if keep_closing_brace and arguments.endswith("}"):
            arguments = arguments[:-1]
            call.unsent = ["}"]
        if not call.announced:
            call.announced = True
            self._deltas.append(ToolCallDelta(call.index, arguments, new_call_id(), call.name))
        elif arguments:
            self._deltas.append(ToolCallDelta(call.index, arguments))
