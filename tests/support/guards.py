"""Short ways to write an agent's history, and to ask the guards about an answer."""

import asyncio
import json
from dataclasses import replace
from functools import cache
from itertools import count

from tandem.actors.chat.events import Delta, Finished, ToolCallDelta, joined_calls
from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool, ToolCall
from tandem.actors.settings import Settings
from tandem.api.checks.check import Proposal
from tandem.api.checks.eligibility import checks_for
from tandem.api.checks.pending import Pending
from tandem.api.checks.registry import CHECKS
from tandem.api.checks.review import Review
from tandem.api.checks.rules.judging import check_of
from tandem.api.checks.turn import CheckedTurn
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import Meanings
from tandem.packages.rules import Rule
from tests.support.homes import BUILD

_ids = count()


@cache
def minilm():
    from tandem.ops.measure.suites.meanings import minilm_in_process

    return minilm_in_process(Settings(home=BUILD))


async def no_decider(question, texts):
    return [{} for _ in texts]


def tool(name, /, *required, **typed):
    properties = {key: {"type": "string"} for key in required} | typed
    return Tool(name, "", {"type": "object", "properties": properties, "required": list(required)})


FILES = (tool("read", "path"), tool("write", "path", "content"), tool("edit", "path", "old"), tool("bash", "command"))
SHOP = (tool("find_orders", "customer"), tool("cancel_order", "order_id"), tool("send_email", "to", "body"))


def call(name, /, **arguments):
    return ToolCall(f"call_{next(_ids)}", name, json.dumps(arguments))


def chat(task, *steps, tools=FILES, **fields):
    """A step is a call and its result, more words of the user's, or a whole message."""
    messages = [ChatMessage("user", task)]
    for step in steps:
        if isinstance(step, ChatMessage):
            messages.append(step)
        elif isinstance(step, str):
            messages.append(ChatMessage("user", step))
        else:
            made, result = step
            messages += [ChatMessage("assistant", "", (made,)), ChatMessage("tool", result, tool_call_id=made.id)]
    return ChatRequest(tuple(messages), tools, **fields)


def ledger_of(request, ask=None, effects=None):
    return Ledger(request, effects or {}, Meanings(ask or minilm()))


def review_of(request, ask=None, effects=None, *, is_coached=False, level="on", pending=None, **modes):
    ledger = ledger_of(request, ask, effects)
    ledger.put_off = pending.put_off(ledger) if pending else ()
    modes = {name: mode for name in CHECKS if (mode := modes.get(name, "on")) != "off"}
    level, was_led = level if is_coached else "off", bool(pending and pending.was_led(ledger))
    checks = asyncio.run(checks_for(ledger, modes, level, is_steered=True, was_led=was_led))
    in_shadow = [name for name, mode in modes.items() if mode == "shadow"]
    return Review(ledger, checks, lambda *_: None, in_shadow, level=level)


def reviewed(request, answer, reasoning="", **options):
    """For words or a list of calls: the answer as mended, and what each guard that objects would do with it."""
    review = review_of(request, **options)
    if not isinstance(answer, Proposal):
        answer = Proposal(answer) if isinstance(answer, str) else Proposal("", tuple(answer))
    proposal = asyncio.run(review.mended(replace(answer, reasoning=reasoning)))
    return proposal, {check.name: one.outcome for check, one in asyncio.run(review.objections(proposal))}


def broken(request, *calls, ask=no_decider, **rules):
    """The objections of these rules to an answer."""
    review = review_of(request, ask, {"deploy": "destroys", "list_dir": "looks"})
    review = replace(review, checks=[check_of(name, Rule(**rule)) for name, rule in rules.items()])
    return asyncio.run(review.objections(Proposal("Done.", calls)))


def turn(request, *answers, pending=None, rules=None, **modes):
    """The requests to the model, whose last answer repeats; the calls that are delivered; and the words."""
    asked = []

    async def model(sent):
        answer = answers[min(len(asked), len(answers) - 1)]
        asked.append(sent)
        if isinstance(answer, tuple):  # its deltas
            for delta in answer:
                yield [delta]
            yield [Finished("stop", None)]
            return
        words, calls = (answer, ()) if isinstance(answer, str) else ("", answer)
        pieces = tuple(ToolCallDelta(n, one.arguments, one.id, one.name) for n, one in enumerate(calls))
        yield [Delta(words, tool_calls=pieces), Finished("stop", None)]

    async def events(review):
        owners = [check_of(name, Rule(**rule)) for name, rule in (rules or {}).items()]
        review = replace(review, checks=[*review.checks, *owners])
        guarded = CheckedTurn(review, model, print, is_steered=True, pending=pending or Pending())
        return [event async for batch in guarded.events() for event in batch if isinstance(event, Delta)]

    deltas = asyncio.run(events(review_of(request, is_coached=True, pending=pending, **modes)))
    calls = [ToolCall(one.id, one.name, one.arguments) for one in joined_calls(deltas)]
    return asked, calls, "".join(delta.content for delta in deltas)


def plain(calls):
    return [(one.name, one.parsed_arguments()) for one in calls]
