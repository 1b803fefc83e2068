"""The messages of a worker's turn that its client never sees, kept so that they come back on the next turn."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import asdict, replace

from tandem.actors.chat import ChatMessage, ChatRequest, Json, ToolCall
from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.store import ReadWorkerSteps, SaveWorkerSteps
from tandem.api.conductor.history import link, read_history
from tandem.api.journal import digest
from tandem.api.peers import Peers

RESUMABLE_S = 600


def _message(stored: Json) -> ChatMessage:
    calls = tuple(ToolCall(**call) for call in stored["tool_calls"])
    return ChatMessage(stored["role"], stored["text"], calls, stored["tool_call_id"])


class HiddenSteps:
    """A record is a heading (`at`, and the `note` on the message before) and then the messages."""

    def __init__(self, peers: Peers, worker_id: str, request: ChatRequest) -> None:
        self._peers, self._messages = peers, request.messages
        # Two chats with the same words must not see each other's results, if anything at all tells them apart.
        whose = [str((request.wire or {}).get("user")), *(m.text for m in request.messages if m.role == "system")]
        self._history = read_history(request.messages, f"{worker_id}/{digest(repr(whose))}")
        self.key = self._history.chain[-1] if self._history.chain else worker_id
        self.session = self._history.chain[0][:12] if self._history.chain else ""
        self._unfinished_key = f"unfinished:{self.key}"

    async def recall(self) -> tuple[list[ChatMessage], list[ChatMessage]]:
        """The history with each answer's steps put back, and the steps of a try at this turn that broke off."""
        answers = {index: key for key, index in zip(self._history.chain, self._history.indexes, strict=True)}
        answers = {index: key for index, key in answers.items() if self._messages[index].role == "assistant"}
        found = await self._peers.ask("store", ReadWorkerSteps((*answers.values(), self._unfinished_key)))
        history: list[ChatMessage] = []
        for index, message in enumerate(self._messages):
            if record := found.get(answers.get(index, "")):
                history[-1:] = [replace(last, note=record[0]["note"]) for last in history[-1:]]
                history += map(_message, record[1:])
            else:
                history.append(message)
        heading, *unfinished = found.get(self._unfinished_key) or [{"at": 0}]
        return history, list(map(_message, unfinished)) if time.time() - heading["at"] < RESUMABLE_S else []

    async def keep_unfinished(self, steps: Sequence[ChatMessage]) -> None:
        """Before a block runs, and after: a client that retries then goes on from here, and nothing runs twice."""
        await self._save(self._unfinished_key, "", steps)

    async def keep(self, shown: ChatMessage, note: str, steps: Sequence[ChatMessage]) -> None:
        with contextlib.suppress(RetryLaterError):  # the answer has been given, and stands
            if (key := link(self.key, shown)) and (note or len(steps) > 1):
                await self._save(key, note, steps)
            if len(steps) > 1:
                await self._peers.ask("store", SaveWorkerSteps(self._unfinished_key, []))

    async def _save(self, key: str, note: str, steps: Sequence[ChatMessage]) -> None:
        record = [{"at": time.time(), "note": note}, *(asdict(replace(step, wire=None)) for step in steps)]
        await self._peers.ask("store", SaveWorkerSteps(key, record))
