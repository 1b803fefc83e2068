"""What is guessed, and that guessing changes no answer."""

from dataclasses import replace

import pytest

from tandem.actors.chat.request import ChatMessage, ChatRequest, Sampling, Tool, ToolCall
from tandem.actors.hub import model_folder
from tandem.actors.llm.engine.drafts import MAX_REMEMBERED_TOKENS, Drafter, EarlierAnswers, quoted_results
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.step import Engine
from tests.support.engine import load
from tests.support.server import SMALL

TEXT = {"type": "string", "maxLength": 24}
WRITE = Tool("write", "", {"type": "object", "properties": {"path": TEXT, "text": TEXT}, "required": ["path", "text"]})


@pytest.mark.parametrize(
    ("tokens", "guess"),
    [
        ([1, 2, 3], []),
        ([1, 2, 3, 4, 5, 6, 9, 3, 7, 1, 2, 3], [4, 5]),  # the longer match, not the later one
        ([1, 2, 7, 9, 1, 2, 7, 8, 1, 2, 5, 6, 1, 2], [7]),  # the commoner way on
        ([1, 2, 3, -(2**90), -(2**90), 1, 2, 3], []),  # an image
    ],
)
def test_a_guess_follows_the_best_match_while_it_is_likely(tokens, guess):
    assert Drafter().guess(tokens, 17, 0.2) == guess


def test_a_longer_match_earns_a_longer_guess_within_the_limit():
    text = list(range(100))
    assert [len(Drafter().guess(text + text[:matched], 17, 0.2)) for matched in (1, 8, 30)] == [1, 6, 17]


def test_a_file_that_was_read_is_quoted_as_a_call_would_write_it():
    call = ChatMessage("assistant", "", (ToolCall("1", "write", "{}"),))
    messages = (call, ChatMessage("tool", '   1\tsay("é")\n   2\t\tend', tool_call_id="1"))
    assert quoted_results(ChatRequest(messages, tools=(WRITE,))) == '"say(\\"é\\")\\n\\tend"'
    assert quoted_results(ChatRequest(messages)) == ""


def test_only_the_latest_answers_are_kept():
    earlier = EarlierAnswers()
    earlier.add("ann", range(2 * MAX_REMEMBERED_TOKENS), 0)
    assert earlier.of("ann").tolist() == list(range(MAX_REMEMBERED_TOKENS, 2 * MAX_REMEMBERED_TOKENS))


def steps_and_tokens(engine, model, request):
    before = engine.stats().steps
    engine.add(generation := Generation("one", request, model))
    while engine.busy:
        assert all(isinstance(events, list) for _, events in engine.step())
    return engine.stats().steps - before, generation.sequence.tokens


@pytest.mark.parametrize("fields", [{}, {"tools": (WRITE,), "tool_choice": "required", "parallel_tool_calls": False}])
def test_a_callers_earlier_answers_save_its_steps_alone_and_change_no_token(tmp_path, monkeypatch, fields):
    model = load(model_folder(SMALL), tmp_path, precision="int8", activation_bits=16, cache_bits="16")
    messages = (ChatMessage("user", "Write a note about rivers to note.txt."),)
    request = ChatRequest(messages, sampling=Sampling(0.0), max_tokens=40, caller="ann", **fields)
    engine = Engine(model, batch_size=1, chunk_tokens=1_000)
    first, again, another = (steps_and_tokens(engine, model, replace(request, caller=c)) for c in ("ann", "ann", "bo"))
    monkeypatch.setattr(Generation, "draft", lambda *_: [])
    plain = steps_and_tokens(Engine(model, batch_size=1, chunk_tokens=1_000), model, request)
    assert first[1] == again[1] == another[1] == plain[1]
    assert again[0] < first[0] / 2
    assert another[0] == first[0]
