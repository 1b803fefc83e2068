"""Keeps an agent's prompt the same from one request to the next, so that the cache holds it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tandem.actors.chat import ChatMessage, Part, Role, TextPart

_BILLING_LINE = re.compile(r"^x-anthropic-billing-header:[^\n]*\n?", re.MULTILINE)
_TOKENS_LEFT = re.compile(r"<total_tokens>[^<]{0,200}</total_tokens>")
_REMINDER = "<system-reminder>\n{}\n</system-reminder>"
_EMPTY_REMINDER = re.compile(r"<system-reminder>\s{0,20}</system-reminder>")


def _without_changing_lines(text: str, role: Role) -> str:
    if role == "system":
        text = _BILLING_LINE.sub("", text)
    if role != "assistant" and _TOKENS_LEFT.search(text):
        text = _EMPTY_REMINDER.sub("", _TOKENS_LEFT.sub("", text)).strip()
    return text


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
    return with_content(message, [*(TextPart(_REMINDER.format(text)) for text in reminders), *message.parts])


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
