"""Each family on each runner: cached, batched, chunked or speculating, greedy output is that of `generate`."""

from copy import deepcopy
from dataclasses import replace

import pytest
import torch

from tandem.actors.chat.request import ChatMessage
from tandem.actors.llm.engine.step import Engine
from tandem.actors.llm.runners.choice import RunnerChoice
from tandem.actors.llm.runners.generic import GenericRunner
from tandem.actors.llm.runners.rotary import long_rope_switch
from tandem.actors.llm.weights.families import FAMILIES
from tests.support.engine import answer, generated
from tests.support.models import ARCHITECTURES, tiny_config, tiny_model
from tests.support.templates import model_with

SYSTEM = ChatMessage("system", "You repeat things. " * 8)
PROMPTS = ["Repeat: red fox, blue hen, red fox, blue hen, red fox,", "What is 2 + 2?", "Name a river. " * 9]
CPU = torch.device("cpu")


def served(plain, runner):
    return replace(model_with()[0], runner=runner, cache_bytes=2**30, long_rope_switch=long_rope_switch(plain.config))


def two_turns(model):
    engine = Engine(model, batch_size=4, chunk_tokens=17)
    chats = [[SYSTEM, ChatMessage("user", prompt)] for prompt in PROMPTS]
    first = answer(engine, model, chats)
    later = [[*chat, ChatMessage("assistant", "Not what it wrote."), ChatMessage("user", "Again.")] for chat in chats]
    second = [answer(engine, model, [chat])[0] for chat in reversed(later)]
    return first, second[::-1]


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_output_equals_generate(name, kernels):
    plain = tiny_model(name)
    choices = [RunnerChoice(plain.config, CPU, "fp32", None), RunnerChoice(plain.config, CPU, "int8", kernels)]
    expected = {}
    for choice in choices if choices[1].kind == "native" else choices[:1]:
        model = served(plain, choice.build(deepcopy(plain)))
        first, second = two_turns(model)
        for tokens, usage in first + second:
            prompt = tuple(tokens[: usage.prompt_tokens])
            if prompt not in expected:
                expected[prompt] = generated(plain, prompt)
            assert tokens == expected[prompt], choice.kind
        for (_, before), (_, after) in zip(first, second, strict=True):
            assert after.cached_tokens >= before.prompt_tokens - 5  # all but the opening of the answer


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_each_family_is_on_the_native_path(name):
    kind = RunnerChoice(tiny_config(name), CPU, "int8", kernels=object()).kind
    assert kind == ("generic" if name == "lfm2" else "native")


def test_every_family_in_the_table_is_tested():
    seeing = {"qwen3_vl_text", "qwen3_vl_moe_text"}  # in test_vision.py
    assert set(FAMILIES) <= {name.partition(",")[0] for name in ARCHITECTURES} | seeing


def test_one_answer_crosses_longropes_switch():
    plain = tiny_model("phi3, with LongRoPE")
    model = served(plain, RunnerChoice(plain.config, CPU, "fp32", None).build(plain))
    first, _ = two_turns(model)
    assert any(usage.prompt_tokens < model.long_rope_switch < len(tokens) - 2 for tokens, usage in first)


@pytest.mark.parametrize(("name", "generic"), [("qwen3_5_text", False), ("gemma3_text", True), ("lfm2", True)])
def test_a_cache_that_cannot_rewind_serves_retries_and_a_shared_system_prompt(name, generic):
    plain = tiny_model(name)
    runner = GenericRunner(plain) if generic else RunnerChoice(plain.config, CPU, "fp32", None).build(plain)
    assert not runner.can_rewind
    model = served(plain, runner)
    engine = Engine(model, batch_size=4, chunk_tokens=17)
    chat = [SYSTEM, ChatMessage("user", PROMPTS[0])]
    ((tokens, first),) = answer(engine, model, [chat])
    for _ in range(2):
        ((again, retry),) = answer(engine, model, [chat])
        assert again == tokens
        assert retry.cached_tokens >= first.prompt_tokens - 5
    ((tokens, other),) = answer(engine, model, [[SYSTEM, ChatMessage("user", PROMPTS[1])]])
    assert other.cached_tokens >= len(model.vocabulary.encode(SYSTEM.text))
    assert tokens == generated(plain, tokens[: other.prompt_tokens])
