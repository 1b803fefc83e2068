"""For a model that was not trained on tools, or whose own markup is unknown: Tandem's prompt teaches it this one."""

from collections.abc import Sequence

from tandem.actors.chat.dialects.base import Call
from tandem.actors.chat.dialects.grammar import Grammar
from tandem.actors.chat.dialects.hermes import CLOSE, OPEN
from tandem.actors.chat.dialects.json_calls import json_list_rule, write_json_list
from tandem.actors.chat.dialects.qwen_xml import QwenXml
from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, Tool

_PROMPT = """You have access to the following tools:
<tools>{tools}</tools>

To use tools, reply with the calls in exactly this format, and with no other text:
{example}
Never make up an argument. When a tool has given you what you need, or no tool fits, answer in words."""
# In words, not in tags: a model that was not trained on a tag for results copies it into its own answers.
_RESULT = """Your call has run. Its output:
{output}

Do not repeat it. Take the next step, or if there is none, tell me the result in plain words."""


class BuiltIn(QwenXml):
    """It reads both forms that are found between `<tool_call>` tags, since nothing says which a model has seen."""

    name = "built-in"
    call_signature = prompt_signature = "(?!)"
    lists_calls = True

    def write_prompt(self, tools: Sequence[Json]) -> str:
        example = self.write_calls([Call("tool_name", {"argument_name": "value"})])
        return _PROMPT.format(tools=to_json(tools), example=example)

    def write_calls(self, calls: Sequence[Call]) -> str:
        return OPEN + write_json_list(calls) + CLOSE

    def calls_rule(self, grammar: Grammar, tools: Sequence[Tool], max_calls: int) -> str:
        return f"{grammar.text(OPEN)} {json_list_rule(grammar, tools, max_calls)} {grammar.text(CLOSE)}"

    def write_result(self, output: str) -> str:
        return _RESULT.format(output=output)
