"""A chat's whole history as facts. Each is worked out when a check first asks for it."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from functools import cache, cached_property

from tandem.actors.chat.request import ChatRequest, Effect, Tool, ToolCall
from tandem.api.reading.actions import Action, is_long, values_in
from tandem.api.reading.arguments import key_like_arguments
from tandem.api.reading.clients.registry import client_of
from tandem.api.reading.consent import agrees, answered_questions, is_the_word_yes
from tandem.api.reading.language import Language, language_of_words
from tandem.api.reading.meanings import DESTROYS, EASILY_UNDONE, LOOKS, Meaning, Meanings, Result
from tandem.api.reading.results import Step, steps_in
from tandem.api.reading.sentences import described, sentences
from tandem.api.reading.shell.line import EFFECTS
from tandem.api.reading.tools import Kind, is_named_as_a_look
from tandem.api.reading.wish import Wish, stated_today
from tandem.api.reading.words import own_words, users_words

_MAX_MESSAGES_ON_THE_LOOP = 200
_MAX_EARLIER_REQUESTS = 4
_EFFECTS: dict[Kind, Effect] = {"read": "looks", "edit": "changes", "write": "destroys"}


def squeezed(text: str) -> str:
    """For comparing what may be spelt with other case, spaces, quotes or escapes."""
    return re.sub(r"\\[nrt]|[\W_]+", "", text).casefold()


class Ledger:
    def __init__(self, request: ChatRequest, owners_effects: Mapping[str, Effect], meanings: Meanings) -> None:
        self.request = request
        self.client = client_of(request)
        self.tools = {tool.name: tool for tool in request.callable_tools}
        self.meanings = meanings
        meanings.key_like_arguments |= key_like_arguments(request.tools)
        self.put_off: tuple[ToolCall, ...] = ()  # changes of this request that gave way to a look; no message has them
        self._owners_effects = owners_effects
        offered = {tool.name: tool for tool in request.tools}
        self.action = cache(lambda call: Action(call, offered.get(call.name) or Tool(call.name)))

    async def settled(self, work: Callable[[], Result], calls: Iterable[ToolCall] = ()) -> Result:
        """`calls` are those that `work` reads, beside the history's."""
        messages = self.request.messages
        calls = [*calls, *(call for message in messages for call in message.tool_calls)]
        return await self.meanings.settled(
            work, in_a_thread=is_long(calls) or len(messages) > _MAX_MESSAGES_ON_THE_LOOP
        )

    def tools_of(self, *kinds: Kind) -> list[Action]:
        """Each as a call without arguments."""
        actions = (self.action(ToolCall("", name, "")) for name in self.tools)
        return [action for action in actions if action.kind in kinds]

    def owners_effect(self, action: Action) -> Effect | None:
        name = action.tool.name
        return self._owners_effects.get(name) or self._owners_effects.get(name.rpartition("__")[2])

    def known_effect(self, action: Action) -> Effect | None:
        """Without a decider: by the owner's word, or MCP's annotations, or the schema and the arguments."""
        if owners := self.owners_effect(action):
            return owners
        if {"Add File", "Delete File"}.intersection(action.patched.values()):
            return "destroys"
        if action.kind == "shell":
            return max(action.line.effect, action.tool.effect or "looks", key=EFFECTS.index)
        if "todos" in action.tool.properties or action.tool.name in self.client.ending_tools:  # the agent's own affairs
            return "looks"
        return action.tool.effect or _EFFECTS.get(action.kind) or ("changes" if action.patched else None)

    def effect(self, action: Action) -> Effect:
        """What is still unknown after a decider's answer counts as a change."""
        if known := self.known_effect(action):
            return known
        if is_named_as_a_look(action.tool) or self.meanings.has(LOOKS, described(action.tool)):
            return "looks"
        return "destroys" if self.meanings.has(DESTROYS, described(action.tool)) else "changes"

    def only_looks(self, action: Action) -> bool:
        return self.effect(action) == "looks"

    def has_only_looked(self) -> bool:
        """Since the request. A change that seems to have failed may have done something all the same."""
        return all(map(self.only_looks, reversed(self.steps)))

    def has_changed_anything(self) -> bool:
        """Since the request."""
        return not all(step.failed or self.only_looks(step) for step in reversed(self.steps))

    def is_easily_undone(self, action: Action) -> bool:
        return self.effect(action) == "changes" and bool(self.meanings.has(EASILY_UNDONE, described(action.tool)))

    @cached_property
    def past(self) -> list[Step]:
        return steps_in(self.request)

    @cached_property
    def spoken_at(self) -> int:
        """The place of the user's latest words."""
        return self._words_before(len(self.request.messages))

    @cached_property
    def answers(self) -> list[tuple[int, str, str]]:
        """To Tandem's own questions. They begin no new request."""
        return list(answered_questions(self.request.messages))

    @cached_property
    def asked_at(self) -> int:
        """The place of the request that is being worked on."""
        return self.request_before(len(self.request.messages))

    def request_before(self, end: int) -> int:
        """The place of the user's last words before this place that are no answer to Tandem, or -1."""
        place = self._words_before(end)
        while earlier := list(answered_questions(self.request.messages[: place + 1])):
            place = self._words_before(earlier[-1][0])
        return place

    def _words_before(self, end: int) -> int:
        return next((place for place in reversed(range(end)) if own_words(self.request.messages[place])), -1)

    @cached_property
    def task(self) -> str:
        return "\n".join(filter(None, map(own_words, self.request.messages[max(0, self.asked_at) :])))

    @cached_property
    def steps(self) -> list[Step]:
        """Since the request."""
        return [step for step in self.past if step.place > self.asked_at]

    @cached_property
    def opening_language(self) -> Language | None:
        """Of the user's first words. What stands before the chat follows it, so that the prompt only grows."""
        return language_of_words(users_words(next(filter(None, map(own_words, self.request.messages)), "")))

    def wish_of(self, words: str) -> Wish:
        return Wish(words, self._today, self.meanings)

    @cached_property
    def _today(self) -> date:
        return stated_today(self.request) or date.today()

    @cached_property
    def wish(self) -> Wish:
        """The request, with what its user has said since beyond a yes."""
        return self.wish_of("\n".join(line for line in self.task.split("\n") if not is_the_word_yes(line)))

    @property
    def whole_wish(self) -> Wish:
        """With the user's earlier words, and what the model has offered if the user has just agreed to that."""
        before = self.request.messages[: max(0, self.asked_at)]
        earlier = list(filter(None, map(own_words, before)))[-_MAX_EARLIER_REQUESTS:]
        if before and before[-1].role == "assistant" and agrees(self.meanings, self.task):
            earlier.append(before[-1].text)
        return self.wish_of("\n".join([*earlier, self.wish.words])) if earlier else self.wish

    def ending_of(self, step: Step) -> Step:
        """The poll that has seen its job end, or else the step itself."""
        later = (one for one in self.past if one.place > step.place and one.exit_code is not None)
        polls = (one for one in later if any(str(value) == step.result.job for _, value in values_in(one.arguments)))
        return next(polls, step) if step.result.job else step

    def task_has(self, meaning: Meaning) -> bool:
        return self.meanings.any_has(meaning, self._task_sentences)

    @cached_property
    def project_folder(self) -> str:
        """Empty if the client states none."""
        return self.client.project_folder(self.request).replace("\\", "/").rstrip("/")

    def same_file(self, one: str, other: str) -> bool:
        """An absolute path stands for a relative one that it ends in, unless the project is known to be elsewhere."""
        one, other = sorted(map(posixpath.normpath, (one, other)), key=len)
        if not posixpath.isabs(other) or not other.endswith(f"/{one}"):
            return one == other
        return self.project_folder in ("", other.removesuffix(f"/{one}"))

    def naming(self, path: str) -> Iterable[Step]:
        """The steps that may be about this file, the latest first."""
        name = max(re.split(r"[^\w.-]", posixpath.basename(path), flags=re.ASCII), key=len)  # JSON may escape the rest
        return (step for step in reversed(self.past) if name in step.call.arguments)

    def was_given(self, value: str) -> bool:
        """Whether the model can have it from anywhere but its own head. An attachment may hold anything."""
        messages = self.request.messages
        if any(value in message.text for message in reversed(messages) if message.role != "assistant"):
            return True
        return any(message.has_attachments for message in messages) or squeezed(value) in self._given

    @cached_property
    def _given(self) -> str:
        texts = (message.text + message.note for message in self.request.messages if message.role != "assistant")
        return squeezed("\n".join([*texts, repr(self.request.tools)]))

    @cached_property
    def _task_sentences(self) -> list[str]:
        return sentences(self.task)
