"""The grammars that hold an answer to a request's tools or schema, in Lark."""

from collections.abc import Mapping

from tandem.actors.chat.dialects.base import Dialect
from tandem.actors.chat.dialects.grammar import Grammar
from tandem.actors.chat.loosening import enforceable, enforceable_answer
from tandem.actors.chat.request import ChatRequest

_WORDS = r"/\p{L}[^<{\[]*/"  # a call in any dialect needs a special token or one of these


def _calls_rule(grammar: Grammar, request: ChatRequest, dialect: Dialect, max_calls: int) -> str:
    if not request.parallel_tool_calls:
        max_calls = 1
    narrowed = {tool.name: tool for tool in request.grammar_tools}
    tools = [narrowed.get(tool.name, tool) for tool in request.callable_tools]
    return dialect.calls_rule(grammar, list(map(enforceable, tools)), max_calls)


def answer_grammar(
    request: ChatRequest, dialect: Dialect, marker_tokens: Mapping[str, int], *, after_reasoning: bool
) -> str | None:
    """None where the request leaves the answer free."""
    if request.tool_choice != "required" and request.response_schema is None and not request.words_only:
        return None
    grammar = Grammar(marker_tokens)
    answers = []
    if request.callable_tools:
        answers.append(_calls_rule(grammar, request, dialect, dialect.max_calls))
    if request.tool_choice != "required" and request.response_schema is not None:
        schema = enforceable_answer(request.response_schema)
        answers.append(f"{grammar.text(dialect.before_answer)} {grammar.json(schema)}")
    if request.words_only:
        answers.append(f"{grammar.text(dialect.before_answer)} {grammar.rule(_WORDS)}")
    start = grammar.one_of(answers)
    if after_reasoning:
        start = f"{grammar.text(dialect.reasoning.after_closing)} /\\n{{1,2}}/? {start}"
    return grammar.lark(start)


def block_grammar(request: ChatRequest, dialect: Dialect, marker_tokens: Mapping[str, int]) -> str:
    """For one block of calls. It ends there, or a line break after a call would oblige the model to make another."""
    grammar = Grammar(marker_tokens)
    return grammar.lark(_calls_rule(grammar, request, dialect, dialect.max_calls if dialect.lists_calls else 1))
