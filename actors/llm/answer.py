"""Splits a model's text, as it streams, into reasoning, content and tool calls, and ends it at a stop string."""

from collections.abc import Sequence

from tandem.actors.chat import Delta, Tool, ToolCallDelta
from tandem.actors.llm.tool_calls import CLOSE, OPEN, find_close, parse_calls
from tandem.actors.markers import partial_marker_length

THINK, END_THINK = "<think>", "</think>"


class AnswerParser:
    """How the text is cut into pieces never changes the result."""

    def __init__(
        self, *, tools: Sequence[Tool] = (), stop: Sequence[str] = (), reasoning: bool = False, one_call: bool = False
    ) -> None:
        self._tools, self._stop, self._one_call = tools, stop, one_call
        self._markers = [*stop, OPEN] if tools else list(stop)
        self._read = self._read_reasoning if reasoning else self._read_opening
        self._held = ""
        self._skip_blank = reasoning  # the line breaks around a block belong to its markup
        self._content = self._reasoning = ""
        self._calls: list[ToolCallDelta] = []
        self.call_count = 0
        self.stopped = False

    @property
    def in_reasoning(self) -> bool:
        return self._read == self._read_reasoning

    def feed(self, text: str, *, last: bool = False, cut: bool = False) -> Delta:
        """`last` lets go of what is held back; `cut` says that the output limit ended the text."""
        self._held += text
        while not self.stopped and self._read(last):
            pass
        if last and not self.stopped and self._read == self._read_call:
            # Models often end their turn without the closing tag. A call cut by the limit is never a call.
            if cut or not self._take_calls(self._held.partition(CLOSE)[0]):
                self._content += OPEN + self._held
            self._held = ""
        delta = Delta(self._content, self._reasoning, tuple(self._calls))
        self._content, self._reasoning, self._calls = "", "", []
        return delta

    # Each reader consumes what it can of `_held`, and says whether another reader takes over.

    def _read_opening(self, last: bool) -> bool:
        opening = self._held.lstrip()
        if opening.startswith(THINK):
            self._held, self._read, self._skip_blank = opening.removeprefix(THINK), self._read_reasoning, True
        elif last or not THINK.startswith(opening):
            self._read = self._read_content
        else:
            return False
        return True

    def _read_reasoning(self, last: bool) -> bool:
        self._drop_blank()
        reasoning, closed, rest = self._held.partition(END_THINK)
        if closed:
            self._reasoning += reasoning.rstrip("\n")
            self._held, self._read, self._skip_blank = rest, self._read_content, True
            return True
        settled = (
            reasoning
            if last
            else reasoning[: len(reasoning) - partial_marker_length(reasoning, [END_THINK])].rstrip("\n")
        )
        self._reasoning += settled
        self._held = reasoning[len(settled) :]
        return False

    def _read_content(self, last: bool) -> bool:
        self._drop_blank()
        text = self._held
        # The marker that ends first, which is the one that a stream of single characters would meet.
        found = [(at + len(marker), at, marker) for marker in self._markers if (at := text.find(marker)) >= 0]
        if found:
            end, start, marker = min(found)
            self.stopped = marker in self._stop
            self._content += text[:start] if self.stopped else text[:start].rstrip()
            self._held, self._read = text[end:], self._read_call
            return True
        settled = text if last else text[: len(text) - partial_marker_length(text, self._markers)]
        if self._tools and not last:
            settled = settled.rstrip()
        self._content += settled
        self._held = text[len(settled) :]
        return False

    def _read_call(self, last: bool) -> bool:
        end = find_close(self._held)
        if end < 0:
            return False
        body, self._held, self._read = self._held[:end], self._held[end + len(CLOSE) :], self._read_content
        self._skip_blank = self._take_calls(body)
        if not self._skip_blank:
            self._content += OPEN + body + CLOSE
        return True

    def _take_calls(self, body: str) -> bool:
        calls = parse_calls(body, self._tools)
        if calls is None:
            return False
        for call in calls[: 1 if self._one_call else None]:
            self._calls.append(ToolCallDelta(self.call_count, call.arguments, call.id, call.name))
            self.call_count += 1
            self.stopped = self._one_call
        return True

    def _drop_blank(self) -> None:
        if self._skip_blank:
            self._held = self._held.lstrip()
            self._skip_blank = not self._held
