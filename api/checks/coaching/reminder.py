"""The request again after each batch of results, since a small model acts on what it has read last."""

from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.checks.check import Check
from tandem.api.checks.coaching.chains import chains_shown
from tandem.api.checks.small.looks import works_on_code
from tandem.api.reading.consent import is_an_answer
from tandem.api.reading.language import ENGLISH, language_of_words
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.words import own_words, users_words
from tandem.packages.note import defused


def _reminder(ledger: Ledger, task: str) -> str:
    """On code it is in English, as the examples on files are."""
    language = None if works_on_code(ledger) else language_of_words(task)
    opening, *urging = (language or ENGLISH).reminder
    return f'\n\n{opening} "{task}"\n{" ".join(urging)}'


def reminder(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    messages = list(request.messages)
    denied = {step.place for step in ledger.past if step.result.is_denied}
    task = ""
    for place, message in enumerate(messages):
        if words := own_words(message):
            said = defused(users_words(words))
            task = f"{task} {said}" if task and is_an_answer(messages, place) else said
        elif place in denied:  # it would urge the call that the user has just stopped
            task = ""
        ends_a_batch = place + 1 == len(messages) or messages[place + 1].role != "tool"
        if task and message.role == "tool" and ends_a_batch:
            messages[place] = replace(message, note=message.note + _reminder(ledger, task))
    return replace(request, messages=tuple(messages)) if ledger.past else None


CHECK = Check(
    "reminder",
    "Repeats the user's request after each batch of results.",
    whom="coached",
    suits=lambda ledger: works_on_code(ledger) or chains_shown(ledger),  # it urges on, so a change must be checked
    prepare=reminder,
)
