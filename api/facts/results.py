"""What a tool's result shows. The patterns are for what programs write, and never for a person's words."""

import contextlib
import json
import re
from dataclasses import dataclass
from functools import cached_property

from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, Tool, ToolCall
from tandem.api.facts.actions import Action, Kind, kind_of
from tandem.api.facts.runs import read_run

_MAX_ERROR_CHARS = 2_000  # a longer result that opens like an error is a document
_EDGE_CHARS = 60
_MAX_WHOLE_LINES = 250  # some clients cut a longer file, and do not say so

_ERROR = re.compile(r"\s*(?:<tool_use_error>|\w*(?:Error|Exception):|error:|E[A-Z]{4,}:)")
# pi and opencode give a file tool's failure no mark.
_FILE_ERROR = re.compile(r"Could not (?:find|edit)|Found \d+ occurrences|File not found|No changes made|oldString not")
_EXIT_CODE = re.compile(r'^(?:(?:Command|Process) exited with code|Exit code:?) (-?\d+)$|"exit_code": ?(-?\d+)', re.M)
_CODEX_HEADER = re.compile(r"\A(?:Chunk ID|Exit code|Wall time):.{0,300}?\nOutput:\n", re.DOTALL)
# As Claude Code, opencode, Codex and hermes put it, and then how they pass on what the user wants in its place.
_REFUSAL = re.compile(
    r'(?:Error:\s|\{"error": ")?(?:BLOCKED: )?'
    r"(?:(?:the )?user (?:doesn't want to|rejected|denied|declined|refused)|(?:exec command|patch) rejected by user)",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(r"\b(?:said|feedback):")
_NOT_SHOWN_AGAIN = re.compile(r"File unchanged since|Wasted call")  # Claude Code's answer to a second read
_SAYS_IT_NUMBERS = re.compile(r"line number|cat -n", re.IGNORECASE)
_LINE_NUMBER = re.compile(r"^ *(\d{1,9})(?:\t|: |\| ?|\N{RIGHTWARDS ARROW})", re.MULTILINE)
_BLANK_ESCAPE = re.compile(r"\\[nrt]")
_REMINDER = re.compile(r"\n*<system-reminder>.*", re.DOTALL)


def _counts_up(text: str) -> bool:
    numbers = list(map(int, _LINE_NUMBER.findall(text)))
    return bool(_LINE_NUMBER.match(text)) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


@dataclass(frozen=True)
class Step(Action):
    """A call with its result."""

    result: ChatMessage
    place: int  # of the result, among the messages

    @cached_property
    def failed(self) -> bool:
        text = self.result.text
        if self.result.is_error or self.was_refused:
            return True
        if self.kind == "shell":
            return self.exit_code not in (None, 0) or (self.command.runs_tests and read_run(text).failed)
        if len(text) > _MAX_ERROR_CHARS or (self.kind == "read" and "\n" in text.strip()):
            return False
        if _ERROR.match(text) or (self.kind != "other" and _FILE_ERROR.match(text)):
            return True
        return bool(self.fields.get("error")) or self.fields.get("success") is False

    @property
    def exit_code(self) -> int | None:
        """Clients put it at one end of the output."""
        text = self.result.text.strip()
        found = _EXIT_CODE.search(text, max(0, len(text) - _EDGE_CHARS)) or _EXIT_CODE.search(text[: 2 * _EDGE_CHARS])
        return int((found[1] or found[2])[:9]) if found else None

    @property
    def was_denied(self) -> bool:
        """By the user, who may have said what to do instead."""
        return bool(_REFUSAL.match(self.result.text))

    @cached_property
    def was_refused(self) -> bool:
        """By the user, who gave no other instruction."""
        return self.kind != "read" and self.was_denied and not _INSTRUCTION.search(self.result.text[:_MAX_ERROR_CHARS])

    @property
    def clients_reminders(self) -> str:
        """Which may hold the user's rules for a folder."""
        return found[0] if (found := _REMINDER.search(self.result.text)) else ""

    @property
    def file_text(self) -> str:
        """Without what clients wrap it in."""
        text = str(self.fields["content"]) if {"content", "total_lines"} <= self.fields.keys() else self.result.text
        if text.startswith("<path>") and "<content>" in text:
            text = text.partition("<content>")[2].rpartition("</content>")[0].partition("\n(End of file")[0]
        is_wrapped = text != self.result.text
        text = _REMINDER.sub("", _CODEX_HEADER.sub("", text)).strip("\n")
        return _LINE_NUMBER.sub("", text) if (is_wrapped or self._numbers_lines) and _counts_up(text) else text

    @property
    def _numbers_lines(self) -> bool:
        """A file may have a first column of numbers itself, so the tool must be one that adds them."""
        return "file_path" in self.tool.properties or bool(_SAYS_IT_NUMBERS.search(self.tool.description))

    @property
    def shows_all(self) -> bool:
        """Of a file. A client that cuts one says so in brackets, or in a field."""
        text = self.file_text.rstrip()
        is_cut = text.endswith("]") or "truncated" in text or self.fields.get("truncated")
        is_cut = is_cut or text.rpartition("\n")[2].startswith("(") or _NOT_SHOWN_AGAIN.match(text)
        return self.asks_for_all and not is_cut and text.count("\n") < _MAX_WHOLE_LINES

    @property
    def rows(self) -> list[object] | None:
        """Of a result that is a list."""
        return self._value if self.kind == "other" and isinstance(self._value, list) else None

    @property
    def is_json(self) -> bool:
        return self._value is not None

    @cached_property
    def plain_text(self) -> str:
        """Without JSON's escapes, which would run into the words beside them."""
        return _BLANK_ESCAPE.sub(" ", json.dumps(self._value, ensure_ascii=False)) if self.is_json else self.result.text

    @property
    def fields(self) -> Json:
        return self._value if isinstance(self._value, dict) else {}

    @cached_property
    def _value(self) -> object:
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(self.result.text)
        return None


def steps_in(request: ChatRequest) -> list[Step]:
    tools = {tool.name: tool for tool in request.callable_tools}
    kinds: dict[str, Kind] = {}
    calls: dict[str, ToolCall] = {}
    steps = []
    for place, message in enumerate(request.messages):
        calls.update((call.id, call) for call in message.tool_calls)
        if message.role == "tool" and not message.is_retry and (call := calls.get(message.tool_call_id)):
            tool = tools.get(call.name) or Tool(call.name)
            if tool.name not in kinds:
                kinds[tool.name] = kind_of(tool)
            steps.append(Step(call, tool, kinds[tool.name], message, place))
    return steps
