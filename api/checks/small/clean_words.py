"""What a small model writes among its words that is not for the user: markup, an example, a reminder or a repeat."""

import re
from itertools import pairwise

from tandem.api.checks.check import NOT_RUN, Check, WordFilter
from tandem.api.checks.repair.stray_calls import OPENINGS
from tandem.api.checks.small.guesses import MARK
from tandem.api.checks.small.no_echo import TOOL_LIST
from tandem.api.checks.small.repeats import Repeats
from tandem.api.checks.small.spelt_calls import SpeltCalls, may_want_json
from tandem.api.reading.language import LANGUAGES
from tandem.api.reading.ledger import Ledger, squeezed

_SENTENCE_END = re.compile(r'[.!?]"?(?=\s)|[\u3002\uff01\uff1f\n]')
_TANDEMS_OWN = (MARK, "(Worked out:", *(piece for language in LANGUAGES.values() for piece in language.reminder))
_MARKUP = (*OPENINGS, "</tool_call>", "<tool_response>", TOOL_LIST)
_EXAMPLES_RESULT = '{"ok": true'
_HEADLESS_CALL = re.compile(r'[^{`]*"(?P<name>[\w.-]+)", "arguments": \{.*\}\s*')
# What a model writes when it misses its tag's token is a name from some program, on a line of its own.
_IDENTIFIER = re.compile(r"[A-Z]?[a-z]+(?:[A-Z][a-z]+)+")


class CleanWords:
    """Passes words on a sentence at a time. What the chat itself holds is no slip, and code is left alone."""

    def __init__(self, ledger: Ledger) -> None:
        given = "\n".join(message.text for message in ledger.request.messages if message.role in ("system", "user"))
        self._ledger = ledger
        self._is_past_the_work = ledger.has_changed_anything()
        self._own = [text.casefold() for text in _TANDEMS_OWN if text.casefold() not in given.casefold()]
        self._markup = [
            text
            for text in (*_MARKUP, *([_EXAMPLES_RESULT] if ledger.steps else []))
            if text not in given and not any(text in step.message.text for step in ledger.steps)
        ]
        if ledger.answers and self._is_past_the_work:  # a model may copy Tandem's question, which is past
            self._markup.append(ledger.wish.language.unchanged)
        self._repeats = Repeats(ledger.task, may_have_a_refrain=not ledger.steps) if ledger.tools else None
        self._held = ""
        self._stand_ins: set[str] = set()  # for a tag
        self._doubted = ""  # a line that may be one
        self._line_breaks = 0  # at the end of what has been passed on
        self._has_left_out = False  # since the last words
        self._in_fence = False
        self._in_markup = False
        self._in_tandems_words = False

    def __call__(self, text: str, last: bool) -> str:
        self._held += text
        ends = [0, *(found.end() for found in _SENTENCE_END.finditer(self._held)), *([len(self._held)] * last)]
        sentences = [self._held[start:end] for start, end in pairwise(ends)]
        self._held = self._held[ends[-1] :]
        cleaned = "".join(map(self._without_stand_ins, sentences))
        return cleaned + self._cleaned(self._doubted) if last else cleaned

    def _without_stand_ins(self, sentence: str) -> str:
        """Like a tag, a stand-in comes twice."""
        line = sentence.strip()
        if self._doubted and not line:
            self._doubted += sentence
            return ""
        doubted, self._doubted = self._doubted, ""
        if doubted and line == doubted.strip():
            self._stand_ins.add(line)
            return ""
        passed = self._cleaned(doubted)
        if line in self._stand_ins:
            return passed
        may_stand_in = self._is_past_the_work and not self._in_fence and _IDENTIFIER.fullmatch(line)
        if may_stand_in and not self._ledger.was_given(line):
            self._doubted = sentence
            return passed
        return passed + self._cleaned(sentence)

    def _cleaned(self, sentence: str) -> str:
        if not sentence or self._in_markup:
            return ""
        self._in_fence ^= sentence.count("```") % 2 == 1
        if not self._in_fence and "```" not in sentence:
            sentence = self._before_markup(sentence)
            leaves_a_gap = sentence == "\n" and self._line_breaks >= 2 and self._has_left_out
            if leaves_a_gap or self._is_a_slip(sentence):
                self._has_left_out = True
                return ""
        self._has_left_out &= not sentence.strip()
        self._line_breaks = self._line_breaks + 1 if sentence == "\n" else int(sentence.endswith("\n"))
        return sentence

    def _before_markup(self, sentence: str) -> str:
        """What follows markup is left out to the answer's end."""
        found = (sentence.find(text) for text in self._markup)
        starts = [start for start in found if start >= 0 and sentence[:start].count("`") % 2 == 0]
        self._in_markup = bool(starts)
        return sentence[: min(starts, default=None)]

    def _is_a_slip(self, sentence: str) -> bool:
        if not sentence.strip():
            return False
        # A reminder quotes the request, which may have several sentences.
        goes_on_quoting = self._in_tandems_words and squeezed(sentence) in squeezed(self._ledger.task)
        self._in_tandems_words = goes_on_quoting or any(text in sentence.casefold() for text in self._own)
        if self._in_tandems_words or sentence.strip() == NOT_RUN:
            return True
        headless = _HEADLESS_CALL.fullmatch(sentence)
        return bool(headless and headless["name"] in self._ledger.tools) or bool(
            self._repeats and self._repeats.has(sentence)
        )


def clean_words(ledger: Ledger) -> WordFilter:
    cleaned = CleanWords(ledger)
    if not ledger.tools or may_want_json(ledger):
        return cleaned
    spelt = SpeltCalls(ledger)
    return lambda text, last: cleaned(spelt(text, last), last)


CHECK = Check(
    "clean_words",
    "Keeps a call's markup, an example, a reminder and a repeated sentence out of the words.",
    whom="small",
    filter_words=clean_words,
)
