"""Whatever the tools, the history, the answers and the decider: no request to the model demands a change."""

import asyncio
import re
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from tandem.actors.chat.events import Delta, Finished, ToolCallDelta, Usage, joined_calls
from tandem.actors.chat.request import ToolCall
from tandem.api.checks.turn import CheckedTurn
from tandem.api.reading.meanings import questions
from tests.support.guards import FILES, call, chat, review_of, tool

VALUES = st.sampled_from(["a.py", "b.py", "A17", "kim@example.com", "rm a.py", "ls", "x = 1\ny = 2\nz = 3", ""])
KEYS = st.lists(st.sampled_from(["path", "content", "old", "command", "order_id", "to"]), max_size=3, unique=True)
NAMES = st.sampled_from(["cancel_order", "get_order", "delete_search_index", "senden", "予約"])
EFFECTS = st.sampled_from([None, "looks", "changes", "destroys"])
MADE_UP = st.builds(lambda name, keys, effect: replace(tool(name, *keys), effect=effect), NAMES, KEYS, EFFECTS)
TOOLS = st.lists(MADE_UP | st.sampled_from(FILES), min_size=1, max_size=6, unique_by=lambda one: one.name)
WORDS = st.sampled_from(["Fix a.py.", "Don't touch b.py.", "Done.", "Shall I?", "取消してください", "", "<tool_call>{"])
RESULTS = VALUES | st.sampled_from(["Error: no.", "The user rejected it.", "exit code 1"])


@st.composite
def turns(draw):
    tools = draw(TOOLS)
    offered = st.sampled_from(tools)
    calls = offered.flatmap(
        lambda one: st.fixed_dictionaries(dict.fromkeys(one.properties, VALUES)).map(lambda it: call(one.name, **it))
    )
    steps = draw(st.lists(st.tuples(calls, RESULTS) | WORDS, max_size=6))
    answers = draw(st.lists(st.tuples(WORDS, st.lists(calls, max_size=2)), min_size=5, max_size=5))
    return chat(draw(WORDS), *steps, tools=tuple(tools), max_tokens=draw(st.none() | st.integers(1, 40))), answers


@settings(max_examples=400)
@given(turns(), st.randoms(use_true_random=False), st.booleans(), st.booleans())
def test_no_retry_obliges_or_names_a_tool_that_changes_anything(turn, chance, is_coached, is_steered):
    request, answers = turn
    asked, written = [], []

    async def decider(question, texts):
        labels = [option.label for option in questions()[question].options]
        return [dict.fromkeys(labels, 0.0) | {chance.choice(labels): 1.0} for _ in texts]

    async def model(sent):
        words, calls = answers[len(asked)]
        asked.append(sent)
        written.append(min(10, sent.max_tokens or 10))
        pieces = tuple(ToolCallDelta(n, one.arguments, one.id, one.name) for n, one in enumerate(calls))
        yield [Delta(words, tool_calls=pieces), Finished("stop", Usage(5, written[-1]))]

    async def delivered():
        guarded = CheckedTurn(review, model, print, is_steered=is_steered)
        return [event async for batch in guarded.events() for event in batch]

    review = review_of(request, decider, is_coached=is_coached, small_jobs="off")  # whose own steps are its point
    ledger = review.ledger
    *deltas, finished = asyncio.run(delivered())

    proposed = {(one.name, one.arguments) for _, calls in answers[: len(asked)] for one in calls}
    for one in joined_calls(delta for delta in deltas if isinstance(delta, Delta)):
        is_a_look = ledger.only_looks(ledger.action(ToolCall("", one.name, one.arguments)))
        assert (one.name, one.arguments) in proposed or (is_coached and is_a_look)
    for sent in asked:
        assert (sent.tools, sent.messages[: len(asked[0].messages)]) == (request.tools, asked[0].messages)
        if (sent.tool_choice, sent.allowed_tools) != ("auto", ()):
            assert is_coached
            assert all(ledger.only_looks(ledger.action(call(one.name))) for one in sent.callable_tools)
        used = {made.name for message in sent.messages for made in message.tool_calls}
        told = [message for message in sent.messages[len(asked[0].messages) :] if message.role != "assistant"]
        for name in ledger.tools.keys() - used:
            if any(re.search(rf"[ `]{name}\b", message.text.replace("been read", "")) for message in told):
                assert ledger.only_looks(ledger.action(call(name)))
    assert finished.usage.completion_tokens == sum(written) <= (request.max_tokens or 50)
