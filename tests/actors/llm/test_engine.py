"""Cached, batched, chunked or speculating, greedy fp32 output is that of plain `generate`."""

from unittest.mock import patch

import torch
from transformers import AutoModelForCausalLM

from tandem.actors.chat.request import ChatMessage
from tandem.actors.hub import model_folder
from tandem.actors.llm.engine.scheduler import Scheduler
from tandem.actors.llm.engine.step import Engine
from tests.support.engine import answer, generated, load
from tests.support.models import save_tiny_model
from tests.support.server import SMALL

SYSTEM = ChatMessage("system", "You repeat things. " * 8)
PROMPTS = ["Repeat: red fox, blue hen, red fox, blue hen, red fox,", "What is 2 + 2?", "Name a river. " * 9]


def test_a_real_models_output_equals_generate(tmp_path):
    folder = model_folder(SMALL)
    model, plain = load(folder, tmp_path), AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    engine = Engine(model, batch_size=4, chunk_tokens=17)
    chats = [[SYSTEM, ChatMessage("user", prompt)] for prompt in PROMPTS]
    for tokens, usage in answer(engine, model, chats):
        assert generated(plain, tokens[: usage.prompt_tokens]) == tokens


def test_a_small_cache_makes_chats_wait_and_changes_no_answer(tmp_path):
    folder = save_tiny_model("qwen3", tmp_path / "model")
    chats = [[ChatMessage("user", prompt * 5)] for prompt in PROMPTS]
    roomy, tight = load(folder, tmp_path), load(folder, tmp_path, cache_gib=800 * 1024 / 2**30)
    expected = answer(Engine(roomy, batch_size=4), roomy, chats, 200)
    with patch.object(Scheduler, "_preempt", autospec=True, side_effect=Scheduler._preempt) as preempt:
        got = answer(Engine(tight, batch_size=4), tight, chats, 200)
    assert preempt.called
    assert [tokens for tokens, _ in got] == [tokens for tokens, _ in expected]


def test_speculation_saves_steps_and_int8_passes_its_gate(tmp_path):
    model = load(model_folder(SMALL), tmp_path, precision="auto", device="cpu")
    assert model.info.precision == "int8"
    chat = [ChatMessage("user", "Copy this text exactly: " + "one apple and two pears in a bowl, " * 8)]
    alone = Engine(model, batch_size=4)
    ((tokens, _),) = answer(alone, model, [chat], 60)
    assert alone.stats().steps < 45
    crowded = answer(Engine(model, batch_size=4), model, [chat, *[[ChatMessage("user", p)] for p in PROMPTS]], 60)
    assert crowded[0][0] == tokens


def test_a_model_that_fails_the_gate_runs_in_bf16(tmp_path):
    folder = save_tiny_model("qwen3", tmp_path / "model")
    load(folder, tmp_path, precision="auto", device="cpu")
    (record,) = (tmp_path / "gate").iterdir()
    (record / "int8-16-16").write_text(str(1.021 * float((record / "bf16-16-16").read_text())))
    assert load(folder, tmp_path, precision="auto", device="cpu").info.precision == "bf16"
