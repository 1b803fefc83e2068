"""What a user's request names: its words, numbers and days, and which of several rows it is about."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Literal

from tandem.actors.chat.request import ChatRequest
from tandem.api.reading import meanings as asked
from tandem.api.reading.language import ENGLISH, Language, language_of_words
from tandem.api.reading.meanings import Meanings
from tandem.api.reading.quantities import days_in, durations_in, moment_in, numbers_in
from tandem.api.reading.sentences import clauses, sentences
from tandem.api.reading.terms import terms_of

MAX_WISH_CHARS = 4_000  # from each end

Choice = Literal["first", "last", "next", "all", "coming", "one"]

_CHOICES: dict[Choice, asked.Meaning] = {
    "first": asked.FIRST,
    "last": asked.LAST,
    "next": asked.NEXT,
    "all": asked.ALL,
    "coming": asked.ALL_COMING,
}
_PHRASE_SLACK_WORDS = 2
_MAX_PHRASE_TERMS = 16  # so many do not all stand in a request by chance
_CODE = re.compile(r"(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9._@/-]{8,200}[A-Za-z0-9]")  # as an account or a file is named
_NAME = re.compile(r"(?<=[^.!?\n] )[A-ZÀ-Þ][\w'-]+(?: [A-ZÀ-Þ][\w'-]+)+")


def stated_today(request: ChatRequest) -> date | None:
    """The first day with a year that the system prompt gives."""
    for message in request.messages:
        for found in re.finditer(r".{0,20}\b20\d\d\b.{0,8}", message.text[:50_000]) if message.role == "system" else ():
            moment = moment_in(found[0])
            days = (
                [moment.date()]
                if moment
                else [day for words, day in days_in(found[0], date.today()).items() if re.search(r"20\d\d", words)]
            )
            if days:
                return days[0]
    return None


@dataclass(frozen=True)
class Wish:
    words: str
    today: date
    meanings: Meanings

    @cached_property
    def text(self) -> str:
        is_long = len(self.words) > 2 * MAX_WISH_CHARS
        return f"{self.words[:MAX_WISH_CHARS]}\n{self.words[-MAX_WISH_CHARS:]}" if is_long else self.words

    @property
    def language(self) -> Language:
        """Of its first line, so that a question stays the same whatever the answer to it is."""
        return language_of_words(self.words.partition("\n")[0]) or ENGLISH

    @cached_property
    def days(self) -> dict[str, date]:
        return days_in(self.text, self.today)

    @cached_property
    def durations(self) -> dict[str, timedelta]:
        return durations_in(self.text)

    @cached_property
    def text_without_days(self) -> str:
        """Or the 13 of "December 13" would pass for an amount, or for an hour."""
        text = self.text
        for words in list(self.days)[:32]:
            text = re.sub(re.escape(words), " ", text, flags=re.IGNORECASE)
        return text

    @cached_property
    def text_without_amounts(self) -> str:
        """Or the 2 of "2 hours" would pass for a time of day."""
        text = self.text_without_days
        for words in list(self.durations)[:32]:
            text = re.sub(re.escape(words).replace(r"\ ", "[ -]?"), " ", text, flags=re.IGNORECASE)
        return text

    @cached_property
    def numbers(self) -> set[float]:
        without_codes = _CODE.sub(lambda code: re.sub(r"\d", "", code[0]), self.text_without_days)
        return numbers_in(self.language.in_digits(without_codes))

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text_without_days)

    @cached_property
    def names(self) -> list[frozenset[str]]:
        """Those of several words, as far as capitals show them."""
        return list(map(terms_of, _NAME.findall(self.text_without_days)))

    @cached_property
    def capitalised(self) -> frozenset[str]:
        """The terms of what may be a name, since it does not open a sentence."""
        return terms_of(" ".join(re.findall(r"(?<=[^.!?\n] )[A-ZÀ-Þ][a-zß-ÿ]{2,}", self.text_without_days)))

    def has_the_phrase(self, phrase: str) -> bool:
        """Its words stand close together, in any order and inflection."""
        terms, words = terms_of(phrase), self.text.split()
        if len(terms) > _MAX_PHRASE_TERMS:
            return terms <= terms_of(self.text)
        width = min(len(phrase.split()), 2 * _MAX_PHRASE_TERMS) + _PHRASE_SLACK_WORDS
        starts = (start for start, word in enumerate(words) if terms_of(word) & terms)
        return any(terms <= terms_of(" ".join(words[start : start + width])) for start in starts)

    def sums_with(self, start: datetime) -> list[str]:
        """A moment as the request moves it. Each names its words, which may be only a part of the length."""
        way = "plus" if self.direction > 0 else "minus"
        lengths = self.durations.items() if self.direction else ()
        return [f"{start} {way} {words} is {start + self.direction * length}" for words, length in lengths]

    def has(self, meaning: asked.Meaning) -> bool:
        return self.meanings.any_has(meaning, sentences(self.text))

    @property
    def is_conditional(self) -> bool:
        """Whether the condition holds is the model's own judgement, for which no value is a source."""
        pieces = [clause for sentence in sentences(self.text) for clause in clauses(sentence)]
        return self.meanings.any_has(asked.CONDITIONAL, pieces)

    @property
    def choice(self) -> Choice:
        """Among rows that fit it equally well."""
        meant = [choice for choice, meaning in _CHOICES.items() if self.has(meaning)]
        return meant[0] if len(meant) == 1 else "one"

    @property
    def is_about_all(self) -> bool:
        """Then a search that is too wide gives too many rows, and nothing about any one of them shows that."""
        return self.choice in ("all", "coming")

    @property
    def direction(self) -> int:
        """Of a change by some amount: 1 for later or more, -1 for earlier or less, and 0 where that is open."""
        return self.has(asked.MORE) - self.has(asked.LESS)
