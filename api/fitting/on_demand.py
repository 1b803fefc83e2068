"""A client's other tools, which a small model is shown once a message asks for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ChatMessage, Tool
from tandem.api.reading.tools import name_words
from tandem.api.reading.words import own_words, users_words
from tandem.library.index import Index, terms
from tandem.library.skill import Skill
from tandem.packages.note import defused

MAX_ALWAYS_SHOWN = 12  # of the tools of MCP servers
MAX_FOUND = 4  # by one message, among more of those
MAX_DESCRIPTION_CHARS = 1_000
_MAX_SCANNED_CHARS = 20_000


def _is_from_mcp(tool: Tool) -> bool:
    return tool.name.startswith("mcp__")


@lru_cache(maxsize=8)
def _index(described: tuple[tuple[str, str], ...]) -> Index:
    return Index(Skill(name, description, body="") for name, description in described)


def _is_named(tool: Tool, message: ChatMessage, words: str) -> bool:
    """The client's own reminders name a tool exactly, and a user does so in words: "search the web"."""
    in_words = set(terms(" ".join(name_words(tool.name.rpartition("__")[2]))))
    is_compound = len(in_words) > 1
    if is_compound and tool.name in message.text[:_MAX_SCANNED_CHARS]:
        return True
    return bool(in_words) and in_words <= set(terms(words))


class OnDemand:
    def __init__(self, tools: Sequence[Tool], cues: Mapping[str, str], passages: Mapping[str, str]) -> None:
        """`passages` are those of the prompt that come back with a tool."""
        self._waiting = {tool.name: tool for tool in tools}
        self._cues = cues
        self._passages = passages
        from_mcp = [tool for tool in tools if _is_from_mcp(tool)]
        self._searched = tuple((tool.name, tool.description[:MAX_DESCRIPTION_CHARS]) for tool in from_mcp)
        self.shown: list[Tool] = []
        if len(from_mcp) <= MAX_ALWAYS_SHOWN:
            self._searched = ()
            self.show([tool.name for tool in from_mcp])

    def show(self, names: Sequence[str], *, is_listed: bool = True) -> list[Tool]:
        found = [self._shortened(self._waiting.pop(name)) for name in dict.fromkeys(names) if name in self._waiting]
        self.shown += [replace(tool, is_listed=is_listed) for tool in found]
        return found

    def follow(self, message: ChatMessage, *, is_at_the_start: bool) -> ChatMessage:
        """A tool that is found later is described in its message, since a longer list would void the cache."""
        found = self.show(self._wanted_by(message), is_listed=is_at_the_start)
        if not found or is_at_the_start or message.role == "assistant":
            return message
        lines = (
            to_json({"name": one.name, "description": one.description, "parameters": one.parameters}) for one in found
        )
        return replace(message, note=f"{message.note}\n\nYou may also call these tools:\n" + defused("\n".join(lines)))

    def _wanted_by(self, message: ChatMessage) -> list[str]:
        if message.role == "assistant":
            return [call.name for call in message.tool_calls]
        if message.role == "tool":
            return [name for name, cue in self._cues.items() if cue in message.text]
        if message.role != "user":
            return []
        words = users_words(own_words(message))
        hits = _index(self._searched).search(words, MAX_FOUND) if self._searched else []
        named = [name for name, tool in self._waiting.items() if _is_named(tool, message, words)]
        return named + [skill.name for skill, _ in hits]

    def _shortened(self, tool: Tool) -> Tool:
        parts = (tool.description[:MAX_DESCRIPTION_CHARS], self._passages.get(tool.name, ""))
        return replace(tool, description="\n\n".join(filter(None, parts)))
