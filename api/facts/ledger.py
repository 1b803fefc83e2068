"""A chat's whole history as facts. Each is worked out when a guard first asks for it."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import takewhile

from tandem.actors.chat.request import ChatRequest, Effect, Tool, ToolCall
from tandem.api.facts.actions import Action, Kind, kind_of
from tandem.api.facts.meanings import DESTROYS, DISSENTS, LOOKS, Meaning, Meanings, Result
from tandem.api.facts.results import Step, steps_in
from tandem.api.facts.sentences import described, sentences
from tandem.api.facts.words import own_words

_MAX_MESSAGES_ON_THE_LOOP = 200  # a longer history is read in a thread, so that other chats go on
_ABSOLUTE_PATH = re.compile(r"(?<![\w/:<.])(?:/[\w.@+-]+)+")
_EFFECTS: dict[Kind, Effect] = {"read": "looks", "edit": "changes", "write": "destroys"}


def squeezed(text: str) -> str:
    """For comparing what may be spelt with other case, spaces, quotes or escapes."""
    return re.sub(r"\\[nrt]|[\W_]+", "", text).casefold()


class Ledger:
    def __init__(self, request: ChatRequest, owners_effects: Mapping[str, Effect], meanings: Meanings) -> None:
        self.request = request
        self.tools = {tool.name: tool for tool in request.callable_tools}
        self.meanings = meanings
        self._owners_effects = owners_effects
        self._kinds: dict[str, Kind] = {}

    async def settled(self, work: Callable[[], Result]) -> Result:
        return await self.meanings.settled(work, in_a_thread=len(self.request.messages) > _MAX_MESSAGES_ON_THE_LOOP)

    def action(self, call: ToolCall) -> Action:
        tool = next((tool for tool in self.request.tools if tool.name == call.name), None) or Tool(call.name)
        return Action(call, tool, self.kind(tool))

    def kind(self, tool: Tool) -> Kind:
        if tool.name not in self._kinds:
            self._kinds[tool.name] = kind_of(tool)
        return self._kinds[tool.name]

    def effect(self, action: Action) -> Effect:
        """The owner's word, then MCP's annotations, then the schema, then a decider's."""
        tool = action.tool
        owners = self._owners_effects.get(tool.name) or self._owners_effects.get(tool.name.rpartition("__")[2])
        if stated := owners or tool.effect or _EFFECTS.get(action.kind):
            return stated
        if "todos" in tool.properties:  # the agent's own list
            return "looks"
        if action.kind == "shell":
            return "looks" if action.command.only_looks else "changes"
        if self.meanings.any_has(LOOKS, [described(tool)]):
            return "looks"
        return "destroys" if self.meanings.any_has(DESTROYS, [described(tool)]) else "changes"

    def only_looks(self, action: Action) -> bool:
        return self.effect(action) == "looks"

    @cached_property
    def past(self) -> list[Step]:
        return steps_in(self.request)

    @cached_property
    def spoken_at(self) -> int:
        """The place of the user's latest words. Clients also send reminders, and a tool's images, as the user."""
        messages = self.request.messages
        return next((place for place in reversed(range(len(messages))) if own_words(messages[place])), -1)

    @cached_property
    def task(self) -> str:
        return own_words(self.request.messages[self.spoken_at]) if self.spoken_at >= 0 else ""

    @cached_property
    def steps(self) -> list[Step]:
        """Since the user last spoke."""
        return [step for step in self.past if step.place > self.spoken_at]

    def task_has(self, meaning: Meaning) -> bool:
        return self.meanings.any_has(meaning, self._task_sentences)

    def agrees(self, words: str) -> bool:
        """Without a decider any answer must do, or nothing that was withheld could ever be had."""
        return any(not self.meanings.any_has(DISSENTS, [sentence]) for sentence in sentences(words))

    def same_file(self, one: str, other: str) -> bool:
        """An absolute path stands for a relative one that it ends in, unless the client names other folders."""
        one, other = sorted(map(posixpath.normpath, (one, other)), key=len)
        if not posixpath.isabs(other) or not other.endswith(f"/{one}"):
            return one == other
        return not self._stated_folders or other.removesuffix(f"/{one}") in self._stated_folders

    @cached_property
    def _stated_folders(self) -> set[str]:
        """Clients give the working folder before the first answer."""
        opening = takewhile(lambda message: message.role != "assistant", self.request.messages)
        return {path.rstrip(".") for message in opening for path in _ABSOLUTE_PATH.findall(message.text)}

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
