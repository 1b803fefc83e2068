"""What a wire format owns: its parsing, replies, stream, errors and credential."""

from collections.abc import Mapping, Sequence
from typing import Generic, Protocol, TypeVar

from pydantic import BaseModel

from tandem.actors.chat.events import ChatEvent
from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError

Body = TypeVar("Body", bound=BaseModel)


class ReplyWriter(Protocol):
    """Writes one answer: by `whole`, or as a stream by the rest."""

    media_type: str = "text/event-stream"

    def whole(self, events: Sequence[ChatEvent]) -> Json: ...

    def chunks(self, events: Sequence[ChatEvent]) -> bytes: ...

    def keep_alive(self) -> bytes: ...

    def streams(self, refusal: Exception) -> bool:
        """Whether this format's clients look for it in a stream, and not in an HTTP status."""
        return False

    def end(self, error: TandemError | None = None) -> bytes:
        """The stream's last bytes, which are never empty."""


class WireFormat(Protocol, Generic[Body]):
    path: str  # takes a POST; the routes below it have this format's errors and credential too
    body_type: type[Body]

    def credential(self, headers: Mapping[str, str]) -> str:
        """Empty if the request has none."""

    def model(self, body: Body) -> str | None: ...

    def read(self, body: Body, sent: Json) -> ChatRequest:
        """`sent` is the JSON that `body` was validated from. Raises BadRequestError."""

    def reply(self, body: Body, model: str) -> ReplyWriter: ...

    def error_body(self, error: TandemError) -> Json: ...


def bearer(headers: Mapping[str, str]) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return ""
    return token.strip()
