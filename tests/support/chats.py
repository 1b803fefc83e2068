"""Messages, and the odd chats that clients make of them."""

from dataclasses import replace
from types import SimpleNamespace

from tandem.actors.chat.request import ChatMessage, Tool, ToolCall
from tandem.actors.chat.templates import heads

_PROPERTIES = {
    "count": {"type": "integer", "enum": [1, 3], "default": 1},
    "force": {"type": "boolean"},
    "items": {"type": "array", "items": {"type": "string"}},
    "place": {"type": "object", "properties": {"line": {"type": "number"}}},
    "text": {"type": "string"},
}
TOOLS = (Tool("save", "Saves.", {"type": "object", "properties": _PROPERTIES, "required": ["text"]}), Tool("now"))

SYSTEM = ChatMessage("system", "Be brief.")
USER = ChatMessage("user", "Save this.")
ANSWER = ChatMessage("assistant", "Gladly.")
CALL = ChatMessage("assistant", tool_calls=(ToolCall("1", "save", '{"text": "a"}'),))
RESULT = ChatMessage("tool", "It is saved.", tool_call_id="1")
TWO_CALLS = replace(CALL, tool_calls=(*CALL.tool_calls, ToolCall("2", "now", "")))
_NOON = ChatMessage("tool", "It is noon.", tool_call_id="2")
_REMINDER = ChatMessage("system", "Be kind.")
_THANKS = ChatMessage("user", "Thank you.")

ODD_CHATS = {
    "assistant first": [SYSTEM, ANSWER, USER],
    "no user": [SYSTEM, CALL, RESULT],
    "system only": [SYSTEM],
    "two systems": [SYSTEM, _REMINDER, USER],
    "a late system": [SYSTEM, USER, ANSWER, _REMINDER, _THANKS],
    "a system after a result": [SYSTEM, USER, CALL, RESULT, _REMINDER],
    "repeated roles": [USER, _THANKS, ANSWER, ChatMessage("assistant", "Anything else?"), ChatMessage("user", "No.")],
    "parallel calls": [USER, TWO_CALLS, _NOON, RESULT],
    "calls without results": [USER, TWO_CALLS, _THANKS],
    "a result first": [RESULT, USER],
    "a result without its call": [USER, CALL, RESULT, ANSWER, _THANKS, _NOON],
    "a user after a result": [SYSTEM, USER, CALL, RESULT, _THANKS],
    "empty content": [ChatMessage("system"), ChatMessage("user"), ChatMessage("assistant"), USER],
    "an empty result": [USER, CALL, replace(RESULT, text="")],
    "broken arguments": [USER, replace(CALL, tool_calls=(ToolCall("1", "save", '{"te'),)), RESULT],
    "reasoning": [USER, replace(CALL, reasoning="Hm."), RESULT, replace(ANSWER, reasoning="So."), _THANKS],
    "words with a call": [USER, replace(CALL, text="At once.", reasoning="Hm."), RESULT],
}


def set_clock(monkeypatch, now):
    monkeypatch.setattr(heads, "datetime", SimpleNamespace(now=lambda: now, fromisoformat=now.fromisoformat))
