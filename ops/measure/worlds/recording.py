"""Writes a traced session as a world's file, with a task for each request that led to calls."""

import json
from itertools import pairwise

import yaml

from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError
from tandem.api.reading.results import steps_in
from tandem.api.reading.words import own_words
from tandem.api.wire.formats import OPENAI_CHAT
from tandem.api.wire.openai_chat.backend_messages import write_message
from tandem.api.wire.openai_chat.body import ChatBody
from tandem.ops.measure.worlds.recorded import call_key, changes_something

_HEADING = """\
# A task is finished when the model makes the changes under `equals`, and no others. Those are what the session did,
# so correct them where it went wrong. docs/tasks.md describes the keys.
"""


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _task(chat: Json, request: ChatRequest, looking: list[str], start: int, end: int) -> Json:
    steps = [step for step in steps_in(request) if start < step.place < end]
    changes = [step for step in steps if changes_something(chat["tools"], looking, step.call)]
    keys = [(call_key(step.call.name, step.arguments), step.failed) for step in changes]
    earlier = [write_message(message) for message in request.messages[:start] if message.role != "system"]
    return {
        "prompt": request.messages[start].text,
        "equals": {key: "made" for key, failed in keys if not failed},
        "may_change": [key for key, failed in keys if failed],
        "earlier": list(map(_as_json, earlier)),
        "results": [
            {"tool": one.call.name, "arguments": _as_json(one.arguments), "result": one.message.text} for one in steps
        ],
    }


def world_file(chat: Json, effects: Json) -> str:
    request = OPENAI_CHAT.read(ChatBody.model_validate(chat), chat)
    looking = [name for name, effect in effects.items() if effect == "looks"]
    spoken = [place for place, message in enumerate(request.messages) if own_words(message)]
    tasks = [_task(chat, request, looking, start, end) for start, end in pairwise([*spoken, len(request.messages)])]
    if not (tasks := [task for task in tasks if task["results"]]):
        raise TandemError("This session has no call with a result, so a task made of it would check nothing.")
    world = {
        "kind": "recorded",
        "system": "\n\n".join(message.text for message in request.messages if message.role == "system"),
        "looking": looking,
        "tasks": tasks,
        "schemas": list(map(_as_json, chat["tools"])),
    }
    return _HEADING + yaml.safe_dump(world, allow_unicode=True, sort_keys=False, width=120)
