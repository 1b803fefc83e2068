"""Harmony, of gpt-oss: an answer is a row of messages, each on a channel, and a call is one with a recipient."""

from collections.abc import Sequence

from tandem.actors.chat.dialects.base import Call, Dialect, Reasoning
from tandem.actors.chat.dialects.calls import CallSink
from tandem.actors.chat.dialects.grammar import Grammar, arguments_schema
from tandem.actors.chat.dialects.reader import Parser, Reader, pattern
from tandem.actors.chat.dialects.values import JSON, to_json
from tandem.actors.chat.request import Tool

ANALYSIS_CHANNEL = Reasoning(
    "<|channel|>analysis<|message|>", "<|end|>", padding="", after_closing="<|start|>assistant"
)

_OPEN = "<|channel|>commentary to=functions."
_BEFORE_ARGUMENTS = " <|constrain|>json<|message|>"
# As its template shows past calls, and so as the model may write the next.
_OPEN_FIRST = " to=functions."
_CHANNEL_SECOND = "<|channel|>commentary json<|message|>"
_FINAL = "<|channel|>final<|message|>"
_FINAL_JSON = "<|channel|>final <|constrain|>json<|message|>"
_HEAD = pattern(r"([^\s<]+)(?:[ \w]|<\|channel\|>|<\|constrain\|>){0,60}<\|message\|>")


class Harmony(Dialect):
    name = "harmony"
    call_signature = r"to=functions\.probe"
    # The recipient stands after the channel or before it.
    openings = (_OPEN, "<|channel|>analysis to=functions.", _OPEN_FIRST)
    tags = (_BEFORE_ARGUMENTS,)
    ignored = (_FINAL, _FINAL_JSON, "<|channel|>commentary<|message|>", "<|start|>assistant", "<|end|>", "<|call|>")
    turn_endings = ("<|call|>", "<|return|>")
    max_calls = 1
    before_answer = _FINAL

    def write_calls(self, calls: Sequence[Call]) -> str:
        messages = (f"{_OPEN}{call.name}{_BEFORE_ARGUMENTS}{to_json(call.arguments)}" for call in calls)
        return "<|call|><|start|>assistant".join(messages)

    def read_calls(self, reader: Reader, sink: CallSink) -> Parser[None]:
        sink.begin((yield from reader.expect(_HEAD))[1])
        yield from JSON.read_object(reader, sink.write)

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        calls = []
        for tool in tools:
            heads = [_OPEN + tool.name + _BEFORE_ARGUMENTS, _OPEN_FIRST + tool.name + _CHANNEL_SECOND]
            calls.append(f"{grammar.one_of(map(grammar.text, heads))} {grammar.json(arguments_schema(tool))}")
        return grammar.one_of(calls)
