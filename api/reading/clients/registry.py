"""Which client has sent a request."""

from dataclasses import fields, replace
from typing import Any

from tandem.actors.chat.request import ChatRequest
from tandem.api.reading.clients.adapter import Client
from tandem.api.reading.clients.claude_code import CLAUDE_CODE
from tandem.api.reading.clients.cline import CLINE
from tandem.api.reading.clients.codex import CODEX
from tandem.api.reading.clients.hermes import HERMES
from tandem.api.reading.clients.home_assistant import HOME_ASSISTANT
from tandem.api.reading.clients.open_webui import OPEN_WEBUI
from tandem.api.reading.clients.opencode import OPENCODE
from tandem.api.reading.clients.pi import PI

CLIENTS = (CLAUDE_CODE, CODEX, OPENCODE, PI, HERMES, CLINE, OPEN_WEBUI, HOME_ASSISTANT)

_CONVENTIONS = Client(
    "unknown",
    folder=r"(?i:working directory|project (?:root|folder)|\bcwd)(?: is|:) `?(/[^\s`]*[^\s`.,])",
    denial=r"\A(?:Error: )?(?i:(?:the )?user (?:rejected|denied|declined|refused))",
    cut=r"truncated|\n[\[(].*[\])]\s*\Z",
    ending_tools={"final_answer": "answer", "finish": "message", "task_complete": "summary"},
    moving_tags=("system_reminder",),
    users_tags=("user_query",),
)


def _joined(values: list[Any]) -> Any:
    if isinstance(values[0], str):
        return "|".join(dict.fromkeys(filter(None, values)))
    if isinstance(values[0], tuple):
        return tuple(item for value in values for item in value)
    return {key: item for value in values for key, item in value.items()}


# A client that is not known may be a fork of any that is, so it is read by the marks of all.
_MARKS = [
    one.name for one in fields(Client) if one.name not in ("name", "marks_failures", "is_spoken", "shuffles_tools")
]
ANY_CLIENT = replace(
    _CONVENTIONS, **{mark: _joined([getattr(one, mark) for one in (*CLIENTS, _CONVENTIONS)]) for mark in _MARKS}
)


def client_of(request: ChatRequest) -> Client:
    by_prompt = (client for client in CLIENTS if client.has_own_prompt(request))
    by_tools = (one for one in CLIENTS for tool in request.tools if one.signs.get(tool.name) in tool.properties)
    return next(by_prompt, None) or next(by_tools, ANY_CLIENT)
