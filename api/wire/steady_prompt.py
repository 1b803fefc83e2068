"""Keeps an agent's prompt the same from one request to the next, so that the cache holds it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tandem.actors.chat.request import ChatMessage, Part, Role, TextPart

_BILLING_LINE = re.compile(r"^x-anthropic-billing-header:[^\n]*\n?", re.MULTILINE)
_TOKENS_LEFT = r"<total_tokens>[^<]{0,200}</total_tokens>"
_COUNT = re.compile(rf"\n{{0,2}}<system-reminder>\s{{0,9}}{_TOKENS_LEFT}\s{{0,9}}</system-reminder>\n?")
_COUNT_ALONE = re.compile(rf"\s{{0,9}}{_TOKENS_LEFT}\s{{0,9}}")
_COUNT_AT_THE_END = re.compile(r"\n{1,2}<total_tokens>\w{1,20} tokens left</total_tokens>\s{0,9}\Z")
_REMINDER = "<system-reminder>\n{}\n</system-reminder>"
_REMINDER_TAG = re.compile(r"<(/?system-reminder)>")


def _without_changing_lines(text: str, role: Role) -> str:
    """Outside the system's messages only a client's own forms go, since a file may hold the same tag."""
    if role == "system":
        return re.sub(_TOKENS_LEFT, "", _COUNT.sub("", _BILLING_LINE.sub("", text))).strip()
    if role == "user" and _COUNT_ALONE.fullmatch(text):
        return ""
    return _COUNT_AT_THE_END.sub("", _COUNT.sub("", text))


def with_content(message: ChatMessage, parts: Iterable[Part]) -> ChatMessage:
    """Text alone becomes one string, since clients turn a list of blocks into a string between requests."""
    kept: list[Part] = []
    for part in parts:
        if not isinstance(part, TextPart):
            kept.append(part)
        elif text := _without_changing_lines(part.text, message.role):
            kept.append(TextPart(text))
    if all(isinstance(part, TextPart) for part in kept):
        return replace(message.with_parts(()), text="\n".join(part.text for part in kept))
    return message.with_parts(kept)


def _reminded(message: ChatMessage, reminders: Sequence[str]) -> ChatMessage:
    if not reminders:
        return message
    unnested = (_REMINDER_TAG.sub(r"[\1]", text) for text in reminders)
    return with_content(message, [*(TextPart(_REMINDER.format(text)) for text in unnested), *message.parts])


def with_one_system_prompt(messages: Iterable[ChatMessage]) -> tuple[ChatMessage, ...]:
    """Those that open the chat are joined. A later one stays in its turn, as a reminder before that turn's own text.

    Moved to the top it would void the cache, and at the prompt's end a model answers it in place of the user.
    """
    opening: list[str] = []
    turns: list[tuple[ChatMessage, list[str]]] = []  # each with its reminders
    awaits_user = False
    for message in messages:
        if message.role == "user" and awaits_user:
            turns[-1] = (message, turns[-1][1])
            awaits_user = False
        elif message.role != "system":
            turns.append((message, []))
            awaits_user = False
        elif not message.text.strip():
            continue
        elif not turns:
            opening.append(message.text)
        elif turns[-1][0].role == "assistant":
            turns.append((ChatMessage("user"), [message.text]))
            awaits_user = True
        else:
            turns[-1][1].append(message.text)
    system = [ChatMessage("system", "\n\n".join(opening))] if opening or not turns else []
    return (*system, *(_reminded(message, reminders) for message, reminders in turns))
