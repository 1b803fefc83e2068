"""A package: a text that the conductor may put into a turn's note."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

CHARS_PER_TOKEN = 3.5
SKILL_TOKENS = 350
CUT_NOTICE = "[Cut here: this text is over its length limit.]"

Capability = Literal["shell", "file_write", "file_read"]
Moment = Literal["page_written", "test_failed"]
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=64)]

# A scheme or a host straight before one of the routes that a model's scripts call.
_LITERAL_ADDRESS = re.compile(
    r"(?:\bhttps?://[^\s\"'`]{0,200}?|\blocalhost|\d{1,3}(?:\.\d{1,3}){3}|[\w\]]:\d{2,5})"
    r"/v1/(?:laya|library|memory)\b",
    re.IGNORECASE,
)
_FENCE = re.compile(r"^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,})([^\n]*)$", re.MULTILINE)


class Strict(BaseModel):
    """A part of a stored document: a misspelt key is a fault, not a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Package(Strict):
    kind: Name = "task"  # a label for people; the shipped ones are task, test, card, guide and skill
    description: str = Field("", max_length=1000)  # what the package question reads
    source: str = Field("inline", pattern=r"^(inline|skill:\w[\w.-]*)$", max_length=70)
    text: str | None = Field("", max_length=32_000)
    enabled: bool = True
    max_tokens: int = Field(600, ge=1, le=32_000)
    general: bool = False
    library: bool = False
    requires_tools: tuple[Capability, ...] | None = None
    fallback: Name | None = None
    moment: Moment | None = None  # it waits for this, in whatever class

    @property
    def skill(self) -> str | None:
        if self.source == "inline":
            return None
        return self.source.removeprefix("skill:")

    def needs(self, text: str) -> tuple[Capability, ...]:
        if self.requires_tools is not None:
            return self.requires_tools
        if "{tandem_url}" in text:
            return ("shell",)
        return ()


class Packages(Strict):
    packages: dict[Name, Package] = Field(max_length=2000)


def skill_package(name: str) -> Package:
    """What a skill on disk is, until the packages document says otherwise."""
    return Package(kind="skill", source=f"skill:{name}", max_tokens=SKILL_TOKENS, library=True)


def estimate_tokens(text: str) -> int:
    return int(len(text) / CHARS_PER_TOKEN + 0.999)


def literal_address(text: str) -> str | None:
    found = _LITERAL_ADDRESS.search(text)
    return found[0] if found else None


def cut(text: str, max_tokens: int, notice: str = CUT_NOTICE) -> str:
    """Ends at a natural break, and leaves no code fence open."""
    limit = int(max_tokens * CHARS_PER_TOKEN)
    if len(text) <= limit:
        return text
    kept = text[: _last_break(text, limit)].rstrip()
    if fence := open_fence(kept):
        before_fence = kept[: fence.start()].rstrip()
        if len(before_fence) > limit // 3:
            kept = before_fence
        else:
            kept += f"\n{fence[1]}"
    kept = re.sub(r"(\n+#{1,6} [^\n]*)+\Z", "", kept)  # a heading with nothing under it
    return f"{kept}\n\n{notice}"


def _last_break(text: str, limit: int) -> int:
    """A paragraph's end if that keeps a third of the room, else a line's or a word's."""
    for boundary in ("\n\n", "\n", " "):
        end = text.rfind(boundary, 0, limit + len(boundary))
        if end > limit // 3:
            return end
    return limit


def open_fence(markdown: str) -> re.Match[str] | None:
    """The line that opens a code fence which is still open at the end of the text."""
    opened = None
    for fence in _FENCE.finditer(markdown):
        if opened is None:
            opened = fence
        elif fence[1].startswith(opened[1]) and not fence[2].strip():
            opened = None
    return opened
