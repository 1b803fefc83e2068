"""Short ways to write an agent's history, and to ask the guards about an answer."""

import asyncio
import json
from functools import cache
from itertools import count

from tandem.actors.chat.request import ChatMessage, ChatRequest, Tool, ToolCall
from tandem.actors.settings import Settings
from tandem.api.documents.guards import GuardModes
from tandem.api.facts.ledger import Ledger
from tandem.api.facts.meanings import Meanings
from tandem.api.guards.review import Review
from tandem.api.guards.verdict import Proposal
from tests.support.homes import BUILD

_ids = count()


@cache
def minilm():
    from tandem.ops.measure.suites.meanings import minilm_in_process

    return minilm_in_process(Settings(home=BUILD))


async def no_decider(question, texts):
    return []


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


def review_of(request, ask=None, effects=None):
    ledger = Ledger(request, effects or {}, Meanings(ask or minilm(), {}))
    return Review(ledger, dict(GuardModes()), lambda *_: None)


def reviewed(request, answer, reasoning="", **options):
    """For words or a list of calls: the answer as mended, and what each guard that objects would do with it."""
    review = review_of(request, **options)
    if not isinstance(answer, Proposal):
        answer = Proposal(answer) if isinstance(answer, str) else Proposal("", tuple(answer))
    proposal = asyncio.run(review.repaired(answer, reasoning))
    return proposal, {name: one.outcome for name, one in asyncio.run(review.objections(proposal)).items()}
