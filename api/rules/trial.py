"""What a rule would have stopped in chats that are over."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from functools import partial

from tandem.actors.chat.request import ChatRequest, Effect, Json
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import Meanings
from tandem.api.guards.verdict import Proposal
from tandem.api.rules.breaches import breaches
from tandem.packages.rules import Rule

MAX_ANSWERS_TRIED = 200  # the latest of one chat


async def stopped_answers(
    rule: Rule, chat: ChatRequest, effects: Mapping[str, Effect], meanings: Meanings
) -> AsyncIterator[Json]:
    places = [place for place, message in enumerate(chat.messages) if place and message.role == "assistant"]
    for number, place in list(enumerate(places, start=1))[-MAX_ANSWERS_TRIED:]:
        answer = chat.messages[place]
        ledger = Ledger(replace(chat, messages=chat.messages[:place]), effects, meanings)
        work = partial(breaches, ledger, {"": rule}, Proposal(answer.text, answer.tool_calls))
        if await meanings.settled(work, in_a_thread=True):
            calls = [f"{call.name} {call.arguments[:300]}" for call in answer.tool_calls]
            yield {"step": number, "answer": "; ".join(calls) or answer.text[:300]}
