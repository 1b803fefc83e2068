"""Short ways to write an agent's history, and to ask the guards about an answer."""

import json
from itertools import count

from tandem.actors.chat import ChatMessage, ChatRequest, Tool, ToolCall
from tandem.api.documents.guards import GuardModes
from tandem.api.guards.review import Review
from tandem.api.guards.verdict import Proposal

_ids = count()
ALL_ON = dict.fromkeys(GuardModes.model_fields, "on")


def tool(name, *required, **typed):
    properties = {key: {"type": "string"} for key in required} | typed
    return Tool(name, "", {"type": "object", "properties": properties, "required": list(required)})


FILES = (tool("read", "path"), tool("write", "path", "content"), tool("edit", "path", "old"), tool("bash", "command"))
SHOP = (tool("find_orders", "customer"), tool("cancel_order", "order_id"), tool("send_email", "to", "body"))


def call(name, /, **arguments):
    return ToolCall(f"call_{next(_ids)}", name, json.dumps(arguments))


def chat(task, *steps, tools=FILES, **fields):
    """A step is a call and its result, or more words of the user's."""
    messages = [ChatMessage("user", task)]
    for step in steps:
        if isinstance(step, str):
            messages.append(ChatMessage("user", step))
        else:
            made, result = step
            messages += [ChatMessage("assistant", "", (made,)), ChatMessage("tool", result, tool_call_id=made.id)]
    return ChatRequest(tuple(messages), tools, **fields)


def reviewed(request, answer, reasoning="", *, cut=False):
    """For words or a list of calls: the answer as mended, the objection, and the guards that acted."""
    acted = []
    proposal = Proposal(answer) if isinstance(answer, str) else Proposal("", tuple(answer))
    review = Review(request, ALL_ON, lambda name, _: acted.append(name))
    return *review.judge(proposal, reasoning, cut=cut, last=False), acted
