"""A small model cannot read `M\\u00fcller`, so a JSON result is shown with its characters."""

import json
import re
from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.checks.check import Check
from tandem.api.reading.ledger import Ledger

# An escaped backslash, which is passed over, or a run of escaped characters beyond ASCII.
_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")


def _characters(found: re.Match[str]) -> str:
    text: str = json.loads(f'"{found[0]}"')
    return text if text != "\\" and text.isprintable() else found[0]


def unescape(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """Never what may be a file's text, which an edit must match as it is."""
    messages = list(request.messages)
    for step in ledger.past:
        if step.kind == "other" and not step.path and "\\u" in step.message.text and step.result.value is not None:
            messages[step.place] = replace(messages[step.place], text=_ESCAPES.sub(_characters, step.message.text))
    return replace(request, messages=tuple(messages)) if tuple(messages) != request.messages else None


CHECK = Check("unescape", "Shows escaped letters in a JSON result as letters.", whom="small", prepare=unescape)
