"""A chat with a running server, as the terminal's commands hold it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import httpx

from tandem.actors.chat.request import Json
from tandem.ops.client import Client
from tandem.ops.frontends.terminal_text import without_controls


@dataclass(frozen=True, slots=True)
class Piece:
    """A part of an answer, which is safe to print."""

    reasoning: str
    content: str
    is_cut_off: bool


def _pieces(chunks: Iterator[Json]) -> Iterator[Piece]:
    for chunk in chunks:
        for choice in chunk["choices"]:
            reasoning = without_controls(choice["delta"].get("reasoning_content") or "")
            content = without_controls(choice["delta"].get("content") or "")
            yield Piece(reasoning, content, is_cut_off=choice.get("finish_reason") == "length")


@dataclass(slots=True)
class Conversation:
    client: Client
    model: str
    system: str | None = None
    max_tokens: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    history: list[Json] = field(default_factory=list)

    def ask(self, message: str) -> tuple[httpx.Headers, Iterator[Piece]]:
        opening = [{"role": "system", "content": self.system}] if self.system else []
        messages = [*opening, *self.history, {"role": "user", "content": message}]
        body = {"model": self.model, "messages": messages, "max_tokens": self.max_tokens}
        reply, chunks = self.client.stream(body, self.headers)
        return reply, _pieces(chunks)

    def remember(self, message: str, answer: str) -> None:
        self.history += [{"role": "user", "content": message}, {"role": "assistant", "content": answer}]
