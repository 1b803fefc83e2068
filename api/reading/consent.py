"""Tandem's own questions in a chat, and whether the user's answer is a clear yes."""

import re
from collections.abc import Iterator, Sequence

from tandem.actors.chat.request import ChatMessage
from tandem.api.reading.language import ENGLISH, asks_to_go_ahead
from tandem.api.reading.meanings import AGREES, Meanings, questions
from tandem.api.reading.sentences import QUESTION_MARKS, clauses
from tandem.api.reading.words import own_words

MARK = "[Tandem]"
WITHHELD = "The model's calls were withheld, and have not run."
GO_AHEAD = ENGLISH.go_ahead
YES = "yes"

_MAX_YES_CHARS = 80  # a longer answer has more to say


def _is_tandems_question(message: ChatMessage) -> bool:
    is_in_words = message.role == "assistant" and not message.tool_calls
    return is_in_words and (WITHHELD in message.text or asks_to_go_ahead(message.text))


def is_an_answer(messages: Sequence[ChatMessage], place: int) -> bool:
    """The message there follows a question of Tandem's, and so begins no new request."""
    return place > 0 and _is_tandems_question(messages[place - 1])


def answered_questions(messages: Sequence[ChatMessage]) -> Iterator[tuple[int, str, str]]:
    """The place, the text and the answer of each that the user's latest words follow in a row, from the latest."""
    answer = ""
    for place in reversed(range(len(messages))):
        message = messages[place]
        if message.role == "assistant" and answer:
            if not _is_tandems_question(message):
                return
            yield place, message.text, answer
            answer = ""
        answer = answer or own_words(message)


def _bare(words: str) -> str:
    return " ".join(re.findall(r"\w+", words.casefold()))


def is_the_word_yes(answer: str) -> bool:
    return answer.strip(" \n.!\"'`").casefold() == YES


def agrees(meanings: Meanings, answer: str) -> bool:
    """Every clause must. The decider's own examples of a yes need no decider, so one can always be given."""
    if len(answer) > _MAX_YES_CHARS or any(mark in answer for mark in QUESTION_MARKS):
        return False
    (yes,) = (option for option in questions()[AGREES.question].options if option.label == AGREES.label)
    known = {_bare(clause) for example in yes.examples for clause in clauses(example)}
    said = clauses(answer)
    return bool(said) and all(_bare(clause) in known or meanings.has(AGREES, clause) for clause in said)
