"""One turn as it happened: what the model was given each time, what it wrote, and what was said of that."""

import secrets
import time
from dataclasses import asdict, dataclass, field

from tandem.actors.chat.events import Accepted, ChatEvent, Delta, Finished, joined_calls
from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, ToolCall
from tandem.api.wire.openai_chat.backend_messages import write_message, write_tool

_SHOWN_CHARS = 2_000  # of each text in a summary
_BYTES_OF_A_MESSAGE = 400  # beside its text


@dataclass(frozen=True, slots=True)
class Verdict:
    guard: str
    outcome: str
    fact: str
    attempt: int  # the number of the answer that it is about; 0 is before the first


@dataclass(slots=True)
class Answer:
    """Of the model, or as the client got it."""

    at: float = field(default_factory=time.time)
    ended_at: float = 0.0
    sent: str | Json = ""
    message: ChatMessage = field(default_factory=lambda: ChatMessage("assistant"))
    finished: Finished | None = None
    error: str = ""
    error_type: str = ""
    _deltas: list[Delta] = field(default_factory=list)

    def take(self, batch: list[ChatEvent]) -> None:
        for event in batch:
            if isinstance(event, Delta):
                self._deltas.append(event)
            elif isinstance(event, Finished):
                self.finished = event
            elif isinstance(event, Accepted):
                self.sent = self.sent or event.sent

    def end(self) -> None:
        deltas, self._deltas = self._deltas, []
        calls = tuple(ToolCall(call.id, call.name, call.arguments) for call in joined_calls(deltas))
        words, reasoning = ("".join(getattr(delta, part) for delta in deltas) for part in ("content", "reasoning"))
        self.message = ChatMessage("assistant", words, calls, reasoning=reasoning)
        self.ended_at = time.time()

    def summary(self) -> Json:
        calls = [
            {"name": call.name[:200], "arguments": call.arguments[:_SHOWN_CHARS]} for call in self.message.tool_calls
        ]
        outcome = self.finished.reason if self.finished else "error" if self.error else "cancelled"
        return {"words": self.message.text[:_SHOWN_CHARS], "calls": calls, "outcome": outcome, "error": self.error}


@dataclass(slots=True)
class Trace:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    session: str = ""
    model: str = ""
    profile: str = ""
    traceparent: str = ""  # the client's own, in W3C's form
    request: ChatRequest | None = None  # as the client sent it; of a worker, with its tools and hidden steps
    request_bytes: int = 0
    attempts: list[Answer] = field(default_factory=list)
    asked: list[ChatRequest] = field(default_factory=list)  # for each attempt
    verdicts: list[Verdict] = field(default_factory=list)
    delivered: Answer = field(default_factory=Answer)

    def summary(self) -> Json:
        """Without the history and the prompts, and with long texts cut."""
        messages = self.request.messages if self.request else ()
        return {
            "id": self.id,
            "session": self.session,
            "at": self.delivered.at,
            "seconds": round(self.delivered.ended_at - self.delivered.at, 3),
            "model": self.model,
            "profile": self.profile,
            "given": [{"role": last.role, "text": last.text[:_SHOWN_CHARS]} for last in messages[-1:]],
            "attempts": [attempt.summary() for attempt in self.attempts],
            "verdicts": list(map(asdict, self.verdicts)),
            "delivered": self.delivered.summary(),
        }

    def details(self) -> Json:
        """`chat` is the session so far, in the form that `tandem bench replay` reads."""
        messages = [*(self.request.messages if self.request else ()), self.delivered.message]
        if not self.delivered.finished:
            messages.pop()
        tools = self.request.tools if self.request else ()
        return {
            "prompts": [attempt.sent for attempt in self.attempts],
            "answers": [write_message(attempt.message) for attempt in self.attempts],
            "chat": {
                "id": self.session,
                "tools": list(map(write_tool, tools)),
                "messages": list(map(write_message, messages)),
            },
        }

    @property
    def estimated_bytes(self) -> int:
        """Each attempt may hold the history twice: as a request, and as a prompt."""
        requests = self.asked * 2
        chars = sum(len(answer.message.text) + len(answer.message.reasoning) for answer in self.attempts)
        chars += 2 * self.request_bytes  # for what is no text: files, schemas, and a backend's own fields
        for request in requests:
            chars += sum(len(tool.description) + 4 * _BYTES_OF_A_MESSAGE for tool in request.tools)
            for message in request.messages:
                chars += _BYTES_OF_A_MESSAGE + len(message.text) + sum(len(image.url) for image in message.images)
                chars += sum(len(call.arguments) for call in message.tool_calls)
        return chars
