"""The narrator's lines carry a mark, by which they are taken out when a client sends them back."""

import re

STATUS_MARK = "⟦tandem⟧"

_STATUS_LINE = re.compile(f"{STATUS_MARK}[^\n]*\n?")


def without_status_lines(text: str) -> str:
    if STATUS_MARK not in text:
        return text
    return _STATUS_LINE.sub("", text)
