"""Every reader of outside text, each with its worst known input of a given size."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from tandem.actors.chat.dialects.base import Call, Dialect
from tandem.actors.chat.dialects.built_in import BuiltIn
from tandem.actors.chat.dialects.output import OutputParser
from tandem.actors.chat.dialects.registry import DIALECTS
from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, Tool, ToolCall, new_call_id
from tandem.api.chat.markup import MarkupFilter
from tandem.api.checks.check import Proposal
from tandem.api.checks.repair.loose_json import read_loosely
from tandem.api.checks.repair.stray_calls import calls_in
from tandem.api.checks.rules.judging import check_of
from tandem.api.conductor.history import read_history
from tandem.api.memory.directives import DirectiveFinder
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import Meanings, Probabilities
from tandem.api.reading.words import users_words
from tandem.api.wire.formats import chat_format_of
from tandem.api.wire.json_text import read_json
from tandem.api.wire.openai_chat.backend_reply import ReplyReader
from tandem.library.shelf import read_listing
from tandem.packages import frontmatter
from tandem.packages.rules import Rule
from tandem.packages.users_yaml import load_yaml

Reading = Callable[[], object]

_DIALECTS: tuple[type[Dialect], ...] = (*DIALECTS, BuiltIn)
_TOOL = Tool("write", parameters={"type": "object", "properties": {"content": {"type": "string"}}})


def _feed(new_reader: Callable[[], Callable[[Any], object]], pieces: Iterable[object]) -> None:
    read = new_reader()
    for piece in pieces:
        read(piece)


def _streamed(new_reader: Callable[[], Callable[[str], object]], text: str) -> Reading:
    return partial(_feed, new_reader, [text[start : start + 8] for start in range(0, len(text), 8)])


def _backend_call(function: Json, size: int) -> Reading:
    chunk = {"choices": [{"delta": {"tool_calls": [{"index": 0, "function": function}]}}]}
    return partial(_feed, lambda: ReplyReader().read, [json.dumps(chunk).encode()] * size)


def _request(path: str, field: str, size: int) -> Reading:
    wire_format = chat_format_of(path)
    assert wire_format is not None
    messages = [{"role": ("user", "assistant")[number % 2], "content": "Go on."} for number in range(size | 1)]
    sent = {"model": "tandem", "max_tokens": 1, field: messages}
    return lambda: wire_format.read(wire_format.body_type.model_validate(sent), sent)


def _dialect(dialect: Dialect, size: int) -> Reading:
    long_call = dialect.write_calls([Call("write", {"content": 'a "line" <b>\n' * size}, "a12345678")])
    false_starts = f"{dialect.openings[0]} no call\n" * (size // 10)
    return _streamed(lambda: OutputParser(dialect, tools=[_TOOL], stream_calls=True).feed, false_starts + long_call)


def _under_rules(piece: str, size: int) -> Reading:
    """A line of ten characters for each unit of size, under 100 rules that do not name it."""
    patterns = ("command:git sub{} -f", "file:*.kind{}", "path:key{}.pem", "command:tool{}")
    judges = [check_of("", Rule(deny=pattern.format(number))).judge for number in range(25) for pattern in patterns]
    line = "".join(piece.format(number) for number in range(10 * size))[: 10 * size]
    request = ChatRequest((ChatMessage("user", "Go."),), (Tool("bash", parameters={"properties": {"command": {}}}),))

    async def no_decider(_: str, texts: Sequence[str]) -> list[Probabilities]:
        return [{} for _ in texts]

    def read() -> object:
        ledger = Ledger(request, {}, Meanings(no_decider))
        proposal = Proposal("", (ToolCall(new_call_id(), "bash", json.dumps({"command": line})),))
        return [judge(ledger, proposal) for judge in judges if judge]

    return read


READERS: dict[str, Callable[[int], Reading]] = {
    "JSON, halves of surrogate pairs": lambda size: partial(read_json, b'"%s"' % (rb"\ud83d \\" * size * 5)),
    "Chat Completions request": partial(_request, "/v1/chat/completions", "messages"),
    "Messages request": partial(_request, "/v1/messages", "messages"),
    "Responses request": partial(_request, "/v1/responses", "input"),
    "history's hashes": lambda size: partial(read_history, [ChatMessage("user", "Go on.")] * size, ""),
    "user's words, unclosed reminders": lambda size: partial(users_words, "<system-reminder>" * size * 10),
    "backend's call, in chunks": partial(_backend_call, {"arguments": "x" * 100}),
    "backend's call, repeating its name": partial(_backend_call, {"name": "write", "arguments": '{"a": {}'}),
    "memory tags, mentioned": lambda size: _streamed(lambda: DirectiveFinder().feed, "See <tandem_memory\n" * size),
    "note tags, begun": lambda size: _streamed(lambda: MarkupFilter([]).feed, "<tandem_not " * size),
    "loose JSON": lambda size: partial(read_loosely, "{'a': [" + "'x', " * size + "]}"),
    "calls left in words": lambda size: partial(calls_in, "{this} write(x)\n" * size, {"write": _TOOL}),
    "frontmatter": lambda size: partial(frontmatter.parse, "---\n" + "k: a: b\n" * (size // 2) + "---\n"),
    "INDEX.md": lambda size: partial(read_listing, "| a | b, c |\n\n" * size),
    "eval set": lambda size: partial(load_yaml, "- prompt: Fix issue #12\n" * (size // 5), "json", ["prompt"]),
    "a pipeline, under 100 rules": partial(_under_rules, "grep -v x{} | "),
    "a list of changes, under 100 rules": partial(_under_rules, "rm f{}; "),
    "an unknown program's words, under 100 rules": partial(_under_rules, "w{} "),
    **{f"dialect {kind.__name__}": partial(_dialect, kind()) for kind in _DIALECTS},
}
