"""A long file or log that the model has asked for, cut down to what the request is about."""

import shlex
from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.checks.check import Check
from tandem.api.code.places import places_in
from tandem.api.code.ranking import ranked_places
from tandem.api.code.showing import first_that_fit, outline, shown
from tandem.api.reading.actions import OWN_CALL
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.results import Step
from tandem.api.reading.terms import terms_of
from tandem.api.reading.words import own_words

MAX_WHOLE_CHARS = 6_000  # a shorter result is shown as it is
MAX_PART_CHARS = 12_000  # likewise, where the model has asked for a part of a file
_PLACES_SHOWN = 2
_EDGE_LINES, _FITTING_LINES = 15, 20
_MAX_LINE_CHARS = 160
_MAX_LINES_SEARCHED = 5_000


def _of_code(path: str, text: str, request: str) -> str:
    places = places_in(path, text)
    best = first_that_fit(ranked_places(request, places), _PLACES_SHOWN)
    return "\n\n".join([*map(shown, best), f"Its functions, with their lines: {outline(places)}"]) if places else ""


def _of_lines(text: str, request: str) -> str:
    """Both ends, since a log tells its outcome last, and the lines that share most words with the request."""
    lines, wanted = text.split("\n"), terms_of(request)
    fits = {number: len(wanted & terms_of(line[:500])) for number, line in enumerate(lines[:_MAX_LINES_SEARCHED])}
    best = sorted((number for number in fits if fits[number]), key=lambda number: -fits[number])[:_FITTING_LINES]
    everything = range(len(lines))
    numbers = sorted({*everything[:_EDGE_LINES], *best, *everything[-_EDGE_LINES:]})
    width = max(_MAX_LINE_CHARS, MAX_WHOLE_CHARS // 2 // len(numbers))
    parts = []
    for before, number in zip([-1, *numbers], numbers, strict=False):
        parts += [f"(lines {before + 2} to {number} are left out)"] * (number > before + 1)
        parts.append(lines[number][:width] + "…" * (len(lines[number]) > width))
    return "\n".join(parts)


def _shortened(step: Step, request: str) -> str:
    """Empty if it stays as it is."""
    text, path = step.result.output, step.read_file
    is_a_part = bool(path) and not step.asks_for_all
    if step.kind not in ("read", "shell") or len(text) <= (MAX_PART_CHARS if is_a_part else MAX_WHOLE_CHARS):
        return ""
    short = (_of_code(path, text, request) if path and not is_a_part else "") or _of_lines(text, request)
    more = f"`sed -n FIRST,LASTp {shlex.quote(path)}`" if path else "the command through `grep` or `sed -n FIRST,LASTp`"
    ending = f" The command exited with code {step.exit_code}." if step.exit_code else ""
    return f"{short}\n\n(This is a part of {text.count(chr(10)) + 1} lines. For other lines, run {more}.{ending})"


def show_little(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """Each is cut by the request that it has served, so the prompt stays the same in later turns."""
    messages = list(request.messages)
    for step in ledger.past:
        if len(step.message.text) > MAX_WHOLE_CHARS and not step.call.id.startswith(OWN_CALL):
            words = own_words(ledger.request.messages[ledger.request_before(step.place)])
            if short := _shortened(step, words):
                messages[step.place] = replace(messages[step.place], text=short + step.result.reminders)
    return replace(request, messages=tuple(messages)) if tuple(messages) != request.messages else None


CHECK = Check(
    "show_little",
    "Cuts a long file or log down to what the request is about, with a way to see more.",
    whom="coached",
    prepare=show_little,
)
