"""What a tool's result shows. The patterns are for what programs write, and never for a person's words."""

import contextlib
import json
import re
from dataclasses import dataclass
from functools import cached_property

from tandem.actors.chat import ChatMessage, Json
from tandem.api.facts.actions import Action
from tandem.api.facts.runs import read_run

_MAX_ERROR_CHARS = 2_000  # a longer result that opens like an error is a document
_MAX_WHOLE_LINES = 250  # some clients cut a longer file, and do not say so

_ERROR = re.compile(r"\s*(?:<tool_use_error>|\w*(?:Error|Exception):|error:|E[A-Z]{4,}:)")
# As Claude Code, opencode, Codex and hermes put it, and then how they pass on what the user wants in its place.
_REFUSAL = re.compile(r"\buser (?:doesn't want to|rejected|denied|declined|refused)|\brejected by user", re.IGNORECASE)
_INSTRUCTION = re.compile(r"\b(?:said|feedback):")
_LINE_NUMBER = re.compile(r"^ *\d+(?:\t|: |\| ?|\N{RIGHTWARDS ARROW})", re.MULTILINE)
_REMINDER = re.compile(r"\n*<system-reminder>.*", re.DOTALL)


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
            run = read_run(text)
            return run.failed and run.certain
        if len(text) > _MAX_ERROR_CHARS or (self.kind == "read" and "\n" in text.strip()):
            return False
        return bool(_ERROR.match(text) or self._fields.get("error")) or self._fields.get("success") is False

    @cached_property
    def was_refused(self) -> bool:
        """By the user, who gave no other instruction."""
        opening = self.result.text[:_MAX_ERROR_CHARS]
        is_in_first_line = _REFUSAL.search(opening.lstrip().removeprefix("Error:\n").partition("\n")[0][:100])
        return self.kind != "read" and bool(is_in_first_line) and not _INSTRUCTION.search(opening)

    @property
    def file_text(self) -> str:
        """Without what clients wrap it in."""
        text = str(self._fields["content"]) if {"content", "total_lines"} <= self._fields.keys() else self.result.text
        if text.startswith("<path>") and "<content>" in text:
            text = text.partition("<content>")[2].rpartition("</content>")[0].partition("\n(End of file")[0]
        text = _REMINDER.sub("", text).strip("\n")
        return _LINE_NUMBER.sub("", text) if _LINE_NUMBER.match(text) else text

    @property
    def shows_all(self) -> bool:
        """Of a file. A client that cuts one says so in brackets, or in a field."""
        text = self.file_text.rstrip()
        is_cut = text.endswith("]") or "truncated" in text or self._fields.get("truncated")
        is_cut = is_cut or text.rpartition("\n")[2].startswith("(")
        return len(self.arguments) == 1 and not is_cut and text.count("\n") < _MAX_WHOLE_LINES

    @cached_property
    def _fields(self) -> Json:
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(self.result.text), dict):
                return value
        return {}
