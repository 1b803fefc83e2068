"""The stage that keeps a note's markup out of an answer. Small models copy its tags, and some the whole note."""

from collections.abc import Iterable
from contextlib import aclosing
from dataclasses import replace

from tandem.actors.chat.events import ChatEvent, Delta, Finished
from tandem.actors.chat.request import ChatRequest
from tandem.api.chat.foreign_markup import has_foreign_markup
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.reasoners.reasoner import Events
from tandem.packages.note import NOTE_CLOSE, NOTE_OPEN


class MarkupFilter:
    """What stands between the tags is kept, unless it is a note from end to end."""

    def __init__(self, notes: Iterable[str], tags: Iterable[str] = (NOTE_OPEN, NOTE_CLOSE)) -> None:
        self._markers = [*(note.strip() for note in notes), *tags]
        self._held = ""
        self._follows_markup = False

    def feed(self, text: str, *, last: bool = False) -> str:
        text = self._held + text
        self._held = ""
        shown = []
        place = 0
        while (start := text.find("<", place)) >= 0:
            shown.append(self._visible(text[place:start]))
            if not last and any(_may_become(text, start, marker) for marker in self._markers):
                self._held = text[start:]
                return "".join(shown)
            marker = next((marker for marker in self._markers if text.startswith(marker, start)), None)
            if marker:
                self._follows_markup = True
            else:
                shown.append(self._visible("<"))
            place = start + len(marker or "<")
        shown.append(self._visible(text[place:]))
        return "".join(shown)

    def _visible(self, text: str) -> str:
        """A tag's own line break goes with it."""
        if text and self._follows_markup:
            self._follows_markup = False
            return text.removeprefix("\n")
        return text


def _may_become(text: str, start: int, marker: str) -> bool:
    return len(text) - start < len(marker) and marker.startswith(text[start:])


def hide_markup(turn: Turn, request: ChatRequest, rest: Rest) -> Events:
    """Where a user or a tool has written such a tag, one in the answer may be a quotation, and is shown."""
    notes = {message.note for message in request.messages if message.note}
    is_guided = bool(notes) or (turn.plan is not None and turn.plan.guided)
    if not is_guided:
        return rest(turn, request)
    tags = () if has_foreign_markup(request) else (NOTE_OPEN, NOTE_CLOSE)
    return _filtered(rest(turn, request), MarkupFilter(notes, tags), MarkupFilter(notes, tags))


async def _filtered(events: Events, content: MarkupFilter, reasoning: MarkupFilter) -> Events:
    async with aclosing(events):
        async for batch in events:
            passed: list[ChatEvent] = []
            for event in batch:
                if isinstance(event, Finished):
                    passed.append(Delta(content.feed("", last=True), reasoning.feed("", last=True)))
                elif isinstance(event, Delta):
                    event = replace(
                        event, content=content.feed(event.content), reasoning=reasoning.feed(event.reasoning)
                    )
                passed.append(event)
            if passed := [event for event in passed if event != Delta()]:
                yield passed
