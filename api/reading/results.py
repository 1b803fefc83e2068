"""The one reading of a call's result: it has worked, has failed, is still running, or nothing tells."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, Tool, ToolCall
from tandem.api.reading.actions import Action
from tandem.api.reading.clients.adapter import Client, Result
from tandem.api.reading.clients.registry import client_of
from tandem.api.reading.outputs import Output, read_output
from tandem.api.reading.shell.line import Program
from tandem.api.reading.shell.programs import FINDING, complains_by_name, is_among, runs_tests
from tandem.api.reading.shell.words import UNKNOWN
from tandem.packages.patterns import program_name

Outcome = Literal["worked", "failed", "running", "unknown"]

_MAX_ERROR_CHARS = 2_000  # a longer result that opens like an error is a document
_MAX_WHOLE_LINES = 250  # some clients cut a longer file, and do not say so
_MAX_STATUS_CHARS = 500
_ERROR = re.compile(r"\s*(?:\w*(?:Error|Exception):|error:|E[A-Z]{4,}:)")
_COMMITTED = re.compile(r"\[[\w/.-]+ (?:\(root-commit\) )?[0-9a-f]+\] ")  # its message may speak of any failure
_UNDER_WAY = re.compile(r"\b(?:running|pending|queued|in.progress|processing|waiting)\b", re.IGNORECASE)
_BLANK_ESCAPE = re.compile(r"\\[nrt]")


@dataclass(frozen=True, eq=False)
class Step(Action):
    """A call with its result."""

    message: ChatMessage
    place: int  # of the result, among the messages
    client: Client

    @cached_property
    def result(self) -> Result:
        return self.client.read(self.message, self.call.name, is_a_file=self.kind == "read")

    @cached_property
    def output(self) -> Output:
        return read_output(self.result.output)

    @cached_property
    def exit_code(self) -> int | None:
        """The client's, unless the line itself prints one."""
        stated = self.result.exit_code
        if self.kind != "shell":
            return stated
        if "$?" in self.content and not stated and self.line.commands[-1:] and self.line.commands[-1][0] == "echo":
            form = re.escape(" ".join(self.line.commands[-1][1:])).replace(UNKNOWN, r"(\d{1,3})", 1)
            codes = re.findall(f"(?m)^{form}$", self.result.output[-_MAX_STATUS_CHARS:]) if "(" in form else []
            return max((int(code) for code in codes[-2:] if code.isdigit()), default=None)
        printed = None if self.read_file and self.client.marks_failures else self.output.exit_code
        assumed = 0 if self.client.marks_failures and not (self.result.is_error or self.result.is_left_out) else None
        return next((code for code in (stated, printed, assumed) if code is not None), None)

    @cached_property
    def outcome(self) -> Outcome:
        result = self.result
        if result.is_left_out:
            return "unknown"
        if result.is_denied and self.kind != "read":
            return "failed"
        if self.kind == "shell":
            return self._outcome_of_the_line()
        if result.job:
            return "running"
        is_a_document = len(result.output) > _MAX_ERROR_CHARS or (self.kind == "read" and "\n" in result.output)
        says_so = _ERROR.match(result.output) or self.fields.get("error") or self.fields.get("success") is False
        says_so = says_so or (self.kind == "other" and "test" in self.call.name and self.output.checks_passed is False)
        return "failed" if result.is_error or self.exit_code or (says_so and not is_a_document) else "worked"

    def _outcome_of_the_line(self) -> Outcome:
        deciding = [one.words for one in self.line.sure if one.decides_exit and one.words[0] != "cd"]
        answers_no = deciding and is_among(deciding[-1], FINDING) and not (deciding[1:] and self.output.last_line)
        if self.exit_code == 1 and answers_no and not self._has_a_complaint:
            return "failed" if self.line.runs_tests and self.output.checks_passed is False else "worked"
        if self.result.is_error or self.exit_code:
            return "failed"
        if self.result.job or self.arguments.get("run_in_background") or self.arguments.get("background"):
            return "running"
        # A pipe into `tail` exits with 0 whatever came before it, so there the output must tell.
        hidden = [one for one in self.line.sure if not one.decides_exit or self.exit_code is None]
        untold = [one for one in hidden if not complains_by_name(one.words)]
        if self.output.checks_passed is not None and untold:
            return "worked" if self.output.checks_passed else "failed"
        if any(program.in_background for program in untold):
            return "running"
        if hidden and self._has_a_complaint:
            return "failed"
        if not untold or _COMMITTED.match(self.result.output):
            return "worked"
        return "failed" if self.output.failure and self.output.failure in self.output.last_line else "unknown"

    @cached_property
    def _has_a_complaint(self) -> bool:
        """As `cp: cannot stat` is."""
        names = {"bash", "sh", "zsh", *self.line.places_by_name}
        lines = self.result.output[:_MAX_ERROR_CHARS].split("\n")
        is_gits = "git" in names and lines[0].startswith(("fatal: ", "error: "))
        return is_gits or any(program_name(line.partition(": ")[0]) in names for line in lines if ": " in line)

    def outcome_of(self, program: Program, ending: "Step") -> Outcome:
        """Of one program of its line. `ending` is the step that saw the line end."""
        if program.in_background:
            return "running"
        if ending.outcome in ("failed", "running"):
            return ending.outcome
        is_the_only_check = all(words == program.words or not runs_tests(words) for words in self.line.commands)
        has_passed = ending.output.checks_passed and is_the_only_check
        return "worked" if has_passed or (program.decides_exit and ending.exit_code == 0) else "unknown"

    @property
    def failed(self) -> bool:
        return self.outcome == "failed"

    @property
    def was_refused(self) -> bool:
        """By the user, who gave no other instruction."""
        return self.kind != "read" and self.result.is_denied and not self.result.has_instruction

    @property
    def is_a_poll(self) -> bool:
        """Asking again may bring another answer."""
        is_under_way = self.kind != "read" and _UNDER_WAY.search(self.message.text[:_MAX_STATUS_CHARS])
        return (
            self.outcome == "running" or "sleep" in self.line.places_by_name or bool(is_under_way and not self.failed)
        )

    @property
    def shows_all(self) -> bool:
        """Of a file."""
        is_partial = self.result.is_cut or self.result.is_left_out
        return self.asks_for_all and not is_partial and self.result.output.count("\n") < _MAX_WHOLE_LINES

    @property
    def rows(self) -> list[object] | None:
        """Of a result that is a list."""
        return self.result.value if self.kind == "other" and isinstance(self.result.value, list) else None

    @cached_property
    def plain_text(self) -> str:
        """Without JSON's escapes, which would run into the words beside them."""
        value = self.result.value
        return self.message.text if value is None else _BLANK_ESCAPE.sub(" ", json.dumps(value, ensure_ascii=False))

    @property
    def fields(self) -> Json:
        return self.result.value if isinstance(self.result.value, dict) else {}


def steps_in(request: ChatRequest) -> list[Step]:
    client = client_of(request)
    tools = {tool.name: tool for tool in request.tools}
    calls: dict[str, ToolCall] = {}
    steps = []
    for place, message in enumerate(request.messages):
        calls.update((call.id, call) for call in message.tool_calls)
        if message.role == "tool" and not message.is_retry and (call := calls.get(message.tool_call_id)):
            steps.append(Step(call, tools.get(call.name) or Tool(call.name), message, place, client))
    return steps


def latest_steps(request: ChatRequest) -> list[Step]:
    """Those whose results this turn answers."""
    messages = request.messages
    called_at = next((place for place in reversed(range(len(messages))) if messages[place].role == "assistant"), 0)
    return [step for step in steps_in(request) if step.place > called_at] if messages[called_at].tool_calls else []
