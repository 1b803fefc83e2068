"""Rules on trial: what one would have stopped in chats that are over, and which of them name a call."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from functools import partial

from tandem.actors.chat.request import ChatRequest, Effect, Json, ToolCall
from tandem.api.checks.check import Proposal
from tandem.api.checks.rules.judging import check_of, doubt_about
from tandem.api.checks.rules.matching import is_named
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import Meanings
from tandem.api.reading.shell.words import UNKNOWN
from tandem.packages.rules import Rule

MAX_ANSWERS_TRIED = 200  # the latest of one chat
_MAX_SHOWN = 50


async def stopped_answers(
    rule: Rule, chat: ChatRequest, effects: Mapping[str, Effect], meanings: Meanings
) -> AsyncIterator[Json]:
    judge = check_of("", rule).judge
    assert judge
    places = [place for place, message in enumerate(chat.messages) if place and message.role == "assistant"]
    for number, place in list(enumerate(places, start=1))[-MAX_ANSWERS_TRIED:]:
        answer = chat.messages[place]
        ledger = Ledger(replace(chat, messages=chat.messages[:place]), effects, meanings)
        work = partial(judge, ledger, Proposal(answer.text, answer.tool_calls))
        if await meanings.settled(work, in_a_thread=True):
            calls = [f"{call.name} {call.arguments[:300]}" for call in answer.tool_calls]
            yield {"step": number, "answer": "; ".join(calls) or answer.text[:300]}


def naming_rules(ledger: Ledger, rules: Mapping[str, Rule], call: ToolCall) -> Json:
    """How a call is read, and each part of a rule that names it."""
    action, named = ledger.action(call), []
    for name, rule in rules.items():
        for part, calls in rule.patterns.items():
            if (is_sure := is_named(ledger, action, calls)) is not False:
                doubt = "" if is_sure else doubt_about(action, calls)
                named.append({"name": name, "part": part, "does": rule.sentence, "doubt": doubt})
    effect = ledger.effect(action)
    programs = [" ".join(words)[:300] for words in action.line.commands[:_MAX_SHOWN]]
    files = [] if effect == "looks" else action.changed_files[:_MAX_SHOWN]
    programs, files = ([text.replace(UNKNOWN, "…") for text in texts] for texts in (programs, files))
    return {"effect": effect, "programs": programs, "files": files, "rules": named}
