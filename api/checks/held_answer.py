"""One try's events on their way to the client: what no check can take back goes at once, and the rest waits."""

from collections.abc import Collection
from dataclasses import replace
from itertools import dropwhile

import regex

from tandem.actors.chat.events import Accepted, ChatEvent, Delta, Finished, ToolCallDelta, Usage, joined_calls
from tandem.actors.chat.markers import partial_marker_length
from tandem.actors.chat.request import ToolCall
from tandem.api.checks.check import Ending, Proposal, WordFilter
from tandem.api.checks.repair.stray_calls import BARE_CALL, BARE_START, LINE_CALL, OPENINGS
from tandem.packages.package import CHARS_PER_TOKEN

_TAIL_CHARS = 4_000


class HeldAnswer:
    def __init__(self, *, holds_words: bool, tools: Collection[str] = (), ends_at_a_call: bool = False) -> None:
        self._tools = tools
        self._call_in_words = regex.compile(f"{BARE_CALL.pattern}|{LINE_CALL}", names=tools) if tools else BARE_CALL
        self.ends_at_a_call = ends_at_a_call
        self._holding = holds_words  # once true, it stays so
        self._deltas: list[Delta] = []
        self._held: list[Delta] = []
        self._doubtful = ""  # held words that may yet turn out to begin a call
        self._tail = ""  # of all that has been written
        self._after_calls: str | None = None  # the words since the latest call
        self._prompt_tokens = 0
        self._written_chars = 0
        self.shown_chars = 0
        self.finished = Finished("stop", None)
        self.stopped_at = ""  # the tool at whose call it has ended
        self.is_over = False
        self.is_cut_off = False  # by Tandem

    @property
    def so_far(self) -> Proposal:
        """Only its end, with the calls' arguments among the words."""
        return Proposal(self._tail, after_calls=self._after_calls or "")

    def cut_off(self, ending: Ending) -> None:
        """An engine counts tokens only at its own end, so these are estimates."""
        reason = "tool_calls" if ending == "stop" and self._after_calls is not None else ending
        self.finished = Finished(reason, Usage(self._prompt_tokens, round(self._written_chars / CHARS_PER_TOKEN)))
        self.is_over = self.is_cut_off = True

    @property
    def proposal(self) -> Proposal:
        calls = tuple(ToolCall(call.id, call.name, call.arguments, call.extra) for call in joined_calls(self._deltas))
        reasoning = "".join(delta.reasoning for delta in self._deltas)
        later = list(dropwhile(lambda delta: not delta.tool_calls, self._deltas))[1:]
        words, after_calls = ("".join(delta.content for delta in deltas) for deltas in (self._deltas, later))
        return Proposal(words, calls, reasoning, after_calls)

    @property
    def is_cut(self) -> bool:
        return self.finished.reason not in ("stop", "tool_calls")

    @property
    def written_tokens(self) -> int:
        return self.finished.usage.completion_tokens if self.finished.usage else 0

    def take(self, batch: list[ChatEvent]) -> list[ChatEvent]:
        """The events that may go now."""
        passed: list[ChatEvent] = []
        for event in batch:
            if self.is_cut_off:
                if isinstance(event, Finished) and event.usage:
                    self.finished = replace(self.finished, usage=event.usage)
            elif isinstance(event, Finished):
                self.finished, self.is_over = event, True
            elif not isinstance(event, Delta):
                if isinstance(event, Accepted):
                    self._prompt_tokens = event.input_tokens or self._prompt_tokens
                passed.append(event)
            elif event.tool_calls and self.ends_at_a_call:
                self._keep(replace(event, tool_calls=()))
                self.stopped_at = event.tool_calls[0].name or ""
                self.cut_off("stop")
            else:
                self._keep(event)
                if self._is_plain_words(event):
                    self.shown_chars += len(self._doubtful)
                    passed += self._held
                    self._held = []
                    self._doubtful = ""
        return passed

    def _keep(self, delta: Delta) -> None:
        self._deltas.append(delta)
        self._held.append(delta)
        written = delta.content + "".join(call.arguments for call in delta.tool_calls)
        self._written_chars += len(written) + len(delta.reasoning)
        self._tail = (self._tail + written)[-_TAIL_CHARS:]
        if delta.tool_calls:
            self._after_calls = ""
        elif self._after_calls is not None:
            self._after_calls = (self._after_calls + delta.content)[-_TAIL_CHARS:]

    def _is_plain_words(self, delta: Delta) -> bool:
        if self._holding:
            return False
        self._doubtful += delta.content
        bare = None
        if self._doubtful and not self.shown_chars:
            bare = BARE_START.match(self._doubtful, partial=True)
        is_bare = bare and not bare.partial and (bare["name"] is None or bare["name"] in self._tools)
        later = self._call_in_words.search(self._tail, pos=max(0, len(self._tail) - len(self._doubtful)), partial=True)
        if (
            delta.tool_calls
            or is_bare
            or (later and not later.partial)
            or any(opening in self._doubtful for opening in OPENINGS)
        ):
            self._holding = True
            return False
        return (
            not (bare and bare.partial)
            and not (later and later[0])
            and not partial_marker_length(self._doubtful, OPENINGS)
        )

    def rest(self, accepted: Proposal) -> list[ChatEvent]:
        """What the client has yet to get. An answer that is accepted as it came keeps its very events."""
        if accepted == self.proposal:
            return [*self._held, self.finished]
        events: list[ChatEvent] = []
        unshown = Delta(
            content=accepted.words[self.shown_chars :],
            reasoning="".join(delta.reasoning for delta in self._held),
            extra={key: value for delta in self._held for key, value in (delta.extra or {}).items()} or None,
        )
        if unshown != Delta():
            events.append(unshown)
        for index, call in enumerate(accepted.calls):
            events.append(Delta(tool_calls=(ToolCallDelta(index, call.arguments, call.id, call.name, call.extra),)))
        if accepted.calls and self.finished.reason != "length":
            return [*events, replace(self.finished, reason="tool_calls")]
        if self.finished.reason == "tool_calls":  # they were all withheld
            return [*events, replace(self.finished, reason="stop")]
        return [*events, self.finished]


def filtered(events: list[ChatEvent], let_go: WordFilter | None, *, is_last: bool) -> list[ChatEvent]:
    if let_go is None:
        return events
    passed = [replace(one, content=let_go(one.content, False)) if isinstance(one, Delta) else one for one in events]
    if is_last and (rest := let_go("", True)):
        calls = (place for place, one in enumerate(passed) if isinstance(one, Delta) and one.tool_calls)
        passed.insert(next(calls, len(passed)), Delta(rest))
    return [event for event in passed if event != Delta()]
