"""The messages of a worker's turn that its client never sees, kept to come back on the next turn."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import replace

from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, ToolCall
from tandem.actors.errors import RetryLaterError
from tandem.actors.messages.store import ReadWorkerSteps, SaveWorkerSteps
from tandem.api.conductor.history import History, link, read_history, without_images
from tandem.api.journal import digest
from tandem.api.peers import Peers

RESUMABLE_S = 600


def _stored(step: ChatMessage) -> Json:
    """Format 1."""
    calls = [{"id": call.id, "name": call.name, "arguments": call.arguments} for call in step.tool_calls]
    return {
        "role": step.role,
        "text": step.text,
        "tool_calls": calls,
        "tool_call_id": step.tool_call_id,
        "reasoning": step.reasoning,
        "note": step.note,
        "wire": None,
    }


def _restored(stored: Json) -> ChatMessage:
    calls = tuple(ToolCall(**call) for call in stored["tool_calls"])
    return ChatMessage(stored["role"], stored["text"], calls, stored["tool_call_id"])


def _resumable(record: Sequence[Json] | None) -> list[ChatMessage]:
    if not record:
        return []
    heading, *steps = record
    if time.time() - heading["at"] >= RESUMABLE_S:
        return []
    return list(map(_restored, steps))


class HiddenSteps:
    """A record is a heading (`at`, and the `note` on the message before) and then the messages."""

    def __init__(self, peers: Peers, worker_id: str, request: ChatRequest, caller: str) -> None:
        self._peers = peers
        self._worker_id = worker_id
        self._request = request
        self._history = self._read_history(request.messages, f"/{caller}")
        self.key = worker_id
        if chain := self._history.chain:
            self.key = chain[-1]
        self._unfinished_key = f"unfinished:{self.key}"

    def _read_history(self, messages: Sequence[ChatMessage], caller: str = "") -> History:
        """Two chats with the same words must not see each other's results, if anything tells them apart."""
        whose = [str(self._request.user)]
        whose += [message.hashed_text for message in messages if message.role == "system"]
        return read_history(messages, f"{self._worker_id}/{digest(repr(whose))}{caller}")

    def _answer_keys(self) -> list[tuple[int, str]]:
        """(message index, key) for each answer. Of an answer's keys, the later has precedence.

        Stored homes may hold keys without a caller. None is written, so they go with the retention.
        """
        messages = self._request.messages
        histories = [self._read_history(messages), self._history]
        if any(message.images for message in messages):
            histories.insert(0, self._read_history(without_images(messages)))
        return [
            (index, key)
            for history in histories
            for index, key in zip(history.indexes, history.chain, strict=True)
            if messages[index].role == "assistant"
        ]

    async def recall(self) -> tuple[list[ChatMessage], list[ChatMessage]]:
        """The history with each answer's steps put back, and the steps of a try that broke off."""
        answers = self._answer_keys()
        keys = (*(key for _, key in answers), self._unfinished_key)
        found = await self._peers.ask("store", ReadWorkerSteps(keys))
        records = {index: found[key] for index, key in answers if found.get(key)}
        history: list[ChatMessage] = []
        for index, message in enumerate(self._request.messages):
            if index not in records:
                history.append(message)
                continue
            heading, *steps = records[index]
            if history:
                history[-1] = replace(history[-1], note=heading["note"])
            history += map(_restored, steps)
        return history, _resumable(found.get(self._unfinished_key))

    async def keep_unfinished(self, steps: Sequence[ChatMessage]) -> None:
        """Before a block runs, and after: a retry then goes on from here, and nothing runs twice."""
        await self._save(self._unfinished_key, "", steps)

    async def keep(self, shown: ChatMessage, note: str, steps: Sequence[ChatMessage]) -> None:
        key = link(self.key, shown)
        called_tools = len(steps) > 1
        with contextlib.suppress(RetryLaterError):  # the answer has been given, and stands
            if key and (note or called_tools):
                await self._save(key, note, steps)
            if called_tools:
                await self._peers.ask("store", SaveWorkerSteps(self._unfinished_key, []))

    async def _save(self, key: str, note: str, steps: Sequence[ChatMessage]) -> None:
        heading = {"at": time.time(), "note": note}
        await self._peers.ask("store", SaveWorkerSteps(key, [heading, *map(_stored, steps)]))
