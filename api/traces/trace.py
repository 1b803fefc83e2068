"""One turn as it happened: what the model was given each time, what it wrote, and what was said of that."""

import secrets
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Literal

from tandem.actors.chat.events import Accepted, ChatEvent, Delta, Finished, joined_calls
from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, ToolCall
from tandem.actors.local_models.model import ACTOR_PREFIX
from tandem.actors.settings import SERVED
from tandem.api.wire.openai_chat.backend_messages import write_message, write_tool

_SHOWN_CHARS = 2_000  # of each text in a summary
_MAX_GIVEN = 32  # of the messages that one turn brings
_BYTES_OF_A_MESSAGE = 400  # beside its text


Stage = Literal["loading", "planning", "between"]


def model_name(model: str, served: str | None) -> str:
    """As the owner knows it, from its name for the stages. Which model is served may change with a restart."""
    return (served or model) if model == SERVED else model.removeprefix(ACTOR_PREFIX)


def _cut(text: str) -> str:
    """Keeps the end too, where a claim or a command's verdict usually stands."""
    if len(text) <= _SHOWN_CHARS:
        return text
    half = _SHOWN_CHARS // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters are left out …]\n{text[-half:]}"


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

    def summary(self, shown: Callable[[str], str] = _cut) -> Json:
        calls = [{"name": call.name[:200], "arguments": shown(call.arguments)} for call in self.message.tool_calls]
        outcome = self.finished.reason if self.finished else "error" if self.error else "cancelled"
        return {"words": shown(self.message.text), "calls": calls, "outcome": outcome, "error": self.error}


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
    stage: Stage = "between"  # what it is at, whenever it is not with the model
    model_name: str = ""  # of the model that writes it; `model` may be an alias of the served one

    def _given(self) -> list[ChatMessage]:
        """What has come since the model's last answer."""
        messages = self.request.messages if self.request else ()
        answered = max((place for place, one in enumerate(messages) if one.role == "assistant"), default=-1)
        return [one for one in messages[answered + 1 :] if one.role != "system"] or list(messages[-1:])

    def _texts(self, given: list[ChatMessage], shown: Callable[[str], str]) -> Json:
        messages = self.request.messages if self.request else ()
        tools = {call.id: call.name[:200] for message in messages for call in message.tool_calls}
        return {
            "given": [
                {"role": one.role, "tool": tools.get(one.tool_call_id), "text": shown(one.text)} for one in given
            ],
            "attempts": [attempt.summary(shown) for attempt in self.attempts],
            "delivered": self.delivered.summary(shown),
        }

    def summary(self) -> Json:
        """Without the history and the prompts, and with long texts cut."""
        given = self._given()
        texts = self._texts(given[-_MAX_GIVEN:], _cut)
        return {
            "id": self.id,
            "session": self.session,
            "at": self.delivered.at,
            "seconds": round(self.delivered.ended_at - self.delivered.at, 3),
            "model": self.model,
            "profile": self.profile,
            "verdicts": list(map(asdict, self.verdicts)),
            "is_cut": texts != self._texts(given, str),
            **texts,
        }

    def details(self) -> Json:
        """`chat` is the session so far, in the form that `tandem bench replay` reads."""
        messages = [*(self.request.messages if self.request else ()), self.delivered.message]
        if not self.delivered.finished:
            messages.pop()
        tools = self.request.tools if self.request else ()
        return {
            "uncut": self._texts(self._given(), str),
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
