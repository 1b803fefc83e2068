"""The stage that keeps a backend's count of cached tokens from telling one caller what another has sent."""

from contextlib import aclosing
from dataclasses import replace

from cachetools import LRUCache

from tandem.actors.chat.events import Finished
from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.api.chat.stage import Rest
from tandem.api.chat.turn import Turn
from tandem.api.reasoners.reasoner import Events

_MAX_CHATS = 4096


def _key(caller: str, messages: tuple[ChatMessage, ...]) -> int:
    return hash((caller, *(message.text for message in messages)))


def _before_last_answer(messages: tuple[ChatMessage, ...]) -> tuple[ChatMessage, ...]:
    answers = (place for place in reversed(range(len(messages))) if messages[place].role == "assistant")
    return messages[: next(answers, len(messages))]


class OwnCacheCounts:
    """Once backends have had two callers, a chat is told of no more cached tokens than its own last turn had."""

    def __init__(self) -> None:
        self._callers: set[str] = set()  # the first two
        self._tokens: LRUCache[int, int] = LRUCache(_MAX_CHATS)

    def __call__(self, turn: Turn, request: ChatRequest, rest: Rest) -> Events:
        if turn.reasoner and turn.reasoner.is_local:  # the engine keeps callers apart itself
            return rest(turn, request)
        if len(self._callers) < 2:
            self._callers.add(turn.caller.id)
        return self._counted(turn.caller.id, request, rest(turn, request))

    async def _counted(self, caller: str, request: ChatRequest, events: Events) -> Events:
        async with aclosing(events):
            async for batch in events:
                if batch and isinstance(batch[-1], Finished):
                    batch = [*batch[:-1], self._own(caller, request.messages, batch[-1])]
                yield batch

    def _own(self, caller: str, messages: tuple[ChatMessage, ...], finished: Finished) -> Finished:
        usage = finished.usage
        if usage:
            own_tokens = self._tokens.get(_key(caller, _before_last_answer(messages)), 0)
            self._tokens[_key(caller, messages)] = usage.prompt_tokens + usage.completion_tokens
            usage = replace(usage, cached_tokens=min(usage.cached_tokens, own_tokens), extra=None)
        if len(self._callers) < 2:
            return finished
        return replace(finished, usage=usage, extra=None)  # a backend's own fields, such as `timings`, tell it too
