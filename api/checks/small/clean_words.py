"""What a small model writes among its words that is not for the user: markup, an example, a reminder or a repeat."""

import re

from tandem.api.checks.check import NOT_RUN, Check, WordFilter
from tandem.api.checks.repair.stray_calls import OPENINGS, ends_in_a_colon
from tandem.api.checks.small.guesses import MARK
from tandem.api.checks.small.no_echo import TOOL_LIST
from tandem.api.checks.small.spelt_calls import CALL, SpeltCalls, may_want_json
from tandem.api.reading.language import LANGUAGES
from tandem.api.reading.ledger import Ledger, squeezed

_SENTENCE = re.compile(r".*?(?:[.!?](?=\s)|[\u3002\uff01\uff1f\n])", re.DOTALL)
_TANDEMS_OWN = (MARK, "(Worked out:", *(piece for language in LANGUAGES.values() for piece in language.reminder))
_MARKUP = (*OPENINGS, "</tool_call>", "<tool_response>", TOOL_LIST)
_MIN_REPEATED_CHARS = 16  # a shorter sentence may well stand twice
# What a model writes when it misses its tag's token is a name from some program, on a line of its own.
_IDENTIFIER = re.compile(r"[A-Z]?[a-z]+(?:[A-Z][a-z]+)+")


def _opening_of(tool: str) -> str:
    return f'{{"name": "{tool}", "arguments"'


class CleanWords:
    """Passes words on a sentence at a time. What the chat itself holds is no slip, and code is left alone."""

    def __init__(self, ledger: Ledger) -> None:
        given = "\n".join(message.text for message in ledger.request.messages if message.role in ("system", "user"))
        self._own = [text.casefold() for text in _TANDEMS_OWN if text.casefold() not in given.casefold()]
        # After its work, a model may write a call out once more, with a result like the example's.
        echoes = {_opening_of(step.call.name) for step in ledger.steps if not step.failed}
        self._markup = [
            text
            for text in (*_MARKUP, *echoes, *(['{"ok": true'] if echoes else []))
            if text not in given and not any(text in step.message.text for step in ledger.steps)
        ]
        if ledger.answers and ledger.has_changed_anything():  # a model may copy Tandem's question, which is past
            self._markup.append(ledger.wish.language.unchanged)
        self._ledger = ledger
        self._is_past_the_work = ledger.has_changed_anything() and not may_want_json(ledger)
        self._headless_calls = [f'"{tool}", "arguments": {{' for tool in ledger.tools]
        self._stand_ins: set[str] = set()  # for a tag
        self._doubted = ""  # a line that may be one
        self._before = ""  # the last sentence that was not blank
        self._drops_repeats = bool(ledger.steps)  # a song may have a refrain, but a report has none
        self._said: set[str] = set()
        self._held = ""
        self._in_fence = False
        self._in_markup = False
        self._in_a_call = False  # which ends with its line

    def __call__(self, text: str, last: bool) -> str:
        self._held += text
        end = (
            len(self._held)
            if last
            else max((found.end() for found in _SENTENCE.finditer(self._held[: self._last_mark()])), default=0)
        )
        whole, self._held = self._held[:end], self._held[end:]
        sentences = _SENTENCE.findall(whole)
        cleaned = "".join(map(self._without_stand_ins, [*sentences, whole[sum(map(len, sentences)) :]]))
        return cleaned + self._cleaned(self._doubted) if last else cleaned

    def _last_mark(self) -> int:
        return max(map(self._held.rfind, ".!?\n\u3002\uff01\uff1f")) + 2

    def _without_stand_ins(self, sentence: str) -> str:
        """Like a tag, a stand-in comes twice or before a call."""
        line = sentence.strip()
        if self._doubted and not line:
            self._doubted += sentence
            return ""
        doubted, self._doubted = self._doubted, ""
        if doubted and (line == doubted.strip() or CALL.match(line)):
            self._stand_ins.add(doubted.strip())
            doubted = ""
        passed = self._cleaned(doubted) if doubted else ""
        if line in self._stand_ins:
            return passed
        if _IDENTIFIER.fullmatch(line) and not self._in_fence and not self._ledger.was_given(line):
            self._doubted = sentence
            return passed
        return passed + self._cleaned(sentence)

    def _is_an_afterthought(self, line: str) -> bool:
        """After its work, a model may write out a call or a result. After a colon, it is showing that to the user."""
        if not self._is_past_the_work or ends_in_a_colon(self._before):
            return False
        results = (step.message.text for step in self._ledger.steps)
        may_be_a_result = bool(self._before) and line.startswith(('{"', "[{", "[]"))
        return bool(CALL.match(line)) or (may_be_a_result and any(result.startswith(line) for result in results))

    def _cleaned(self, sentence: str) -> str:
        self._in_fence ^= sentence.count("```") % 2 == 1
        if self._in_markup or self._in_fence or "```" in sentence:
            return "" if self._in_markup else sentence
        starts = [
            start
            for text in self._markup
            if (start := sentence.find(text)) >= 0 and sentence[:start].count("`") % 2 == 0
        ]
        is_headless = '"name"' not in sentence and any(call in sentence for call in self._headless_calls)
        if self._in_a_call or is_headless or self._is_an_afterthought(sentence.rstrip()):
            self._in_a_call = not sentence.endswith("\n")
            return ""
        self._before = sentence.strip() or self._before
        self._in_markup = bool(starts)
        sentence = sentence[: min(starts, default=None)]
        plain = squeezed(sentence)
        is_a_repeat = (
            self._drops_repeats
            and len(plain) >= _MIN_REPEATED_CHARS
            and plain in self._said
            and not re.match(r"\s*[-*|]|\s\s", sentence.lstrip("\n"))
        )
        self._said.add(plain)
        is_tandems = sentence.strip() == NOT_RUN or any(text in sentence.casefold() for text in self._own)
        return "" if is_a_repeat or is_tandems else sentence


def clean_words(ledger: Ledger) -> WordFilter:
    cleaned = CleanWords(ledger)
    if not ledger.tools or may_want_json(ledger):
        return cleaned
    spelt = SpeltCalls(ledger)
    return lambda text, last: spelt(cleaned(text, last), last)


CHECK = Check(
    "clean_words",
    "Keeps a call's markup, an example, a reminder and a repeated sentence out of the words.",
    whom="small",
    filter_words=clean_words,
)
