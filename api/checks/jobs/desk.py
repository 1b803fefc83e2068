"""A job's way to the client's tools.

Tandem keeps nothing between turns. So a job starts afresh in each, is handed the results of the calls that it has
made before, and runs until it makes a new one. A call's id says what it was for.
"""

import secrets
from collections import deque
from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NoReturn

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, Tool, ToolCall
from tandem.api.checks.check import Calls, Helpers, OwnAnswer
from tandem.api.checks.small.looks import edit_arguments, tool_of
from tandem.api.code.hunks import Hunk
from tandem.api.reading.actions import OWN_CALL
from tandem.api.reading.consent import GO_AHEAD
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step
from tandem.api.reading.tools import command_argument, path_argument

# Of four letters each, since some clients cut an id at 40 characters.
Purpose = Literal["find", "read", "more", "near", "demo", "test", "edit", "undo"]


class WaitingError(Exception):
    """The job goes on once the client has answered."""

    def __init__(self, answer: OwnAnswer) -> None:
        self.answer = answer


def purpose_of(call: ToolCall) -> str:
    """Empty for a call of the model's."""
    return call.id.removeprefix(OWN_CALL)[:4] if call.id.startswith(OWN_CALL) else ""


def number_of(call: ToolCall) -> int:
    """Of the model's answer that an edit was made of."""
    digit = call.id.removeprefix(OWN_CALL)[4:5]
    return int(digit) if digit.isdecimal() else 0


def hunks_of(steps: Sequence[Step]) -> list[Hunk]:
    """That have been applied."""
    return [Hunk(step.path, old, new) for step in steps if not step.failed for old, new in step.replacements]


def has_a_coders_tools(ledger: Ledger) -> bool:
    return all(tool_of(ledger, kind) for kind in ("shell", "read", "edit"))


class Desk:
    def __init__(self, ledger: Ledger, helpers: Helpers, steps: Sequence[Step]) -> None:
        self.ledger = ledger
        self.helpers = helpers
        messages = ledger.request.messages
        called_at = {call.id: place for place, message in enumerate(messages) for call in message.tool_calls}
        self._batches = deque(list(batch) for _, batch in groupby(steps, lambda step: called_at[step.call.id]))

    @property
    def is_up_to_date(self) -> bool:
        """No result is left to be handed out."""
        return not self._batches

    def recorded(self, purpose: Purpose) -> list[Step]:
        """Empty unless that is what the job did next."""
        is_next = self._batches and purpose_of(self._batches[0][0].call) == purpose
        return self._batches.popleft() if is_next else []

    def send(self, calls: Sequence[ToolCall]) -> NoReturn:
        raise WaitingError(OwnAnswer(calls=tuple(calls)))

    def ask(self, words: str, calls: Calls) -> NoReturn:
        """A yes sends the calls."""
        raise WaitingError(OwnAnswer(f"{words}\n\n{GO_AHEAD}", asks_about=calls))

    async def look(self, purpose: Purpose, calls: Sequence[ToolCall]) -> list[Step]:
        """The job does without a call that a rule stops."""
        if (steps := self.recorded(purpose)) or not self.is_up_to_date:
            return steps
        if allowed := [call for call in calls if await self.helpers.allows((call,))]:
            self.send(allowed)
        return []

    def command(self, purpose: Purpose, line: str) -> ToolCall:
        shell = self._tool("shell")
        return _call(purpose, shell, {command_argument(shell) or "": line})

    def read(self, path: str) -> ToolCall:
        reader = self._tool("read")
        return _call("read", reader, {path_argument(reader) or "": path})

    def edits(self, purpose: Purpose, hunks: Sequence[Hunk], number: int = 0) -> Calls:
        editor = self._tool("edit")
        return tuple(
            _call(purpose, editor, edit_arguments(editor, one.path, one.old, one.new), number) for one in hunks
        )

    def _tool(self, kind: Literal["shell", "read", "edit"]) -> Tool:
        tool = tool_of(self.ledger, kind)
        assert tool
        return tool


def _call(purpose: Purpose, tool: Tool, arguments: Json, number: int = 0) -> ToolCall:
    return ToolCall(f"{OWN_CALL}{purpose}{number}{secrets.token_hex(8)}", tool.name, to_json(arguments))
