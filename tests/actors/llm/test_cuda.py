"""On an NVIDIA card, each kind of model gives what it gives on a CPU. Without a card, all of this is skipped."""

from copy import deepcopy
from itertools import product

import pytest
import torch

from tandem.actors.chat.request import ChatMessage
from tandem.actors.devices import choose_device
from tandem.actors.llm.engine.step import Engine
from tandem.actors.llm.runners.base import Span
from tandem.actors.llm.runners.batched import BatchedRunner
from tandem.actors.llm.runners.choice import RunnerChoice
from tandem.actors.settings import Settings
from tandem.ops.measure.suites.equivalence import compare
from tests.actors.llm import test_disk_cache
from tests.actors.llm.test_families import served, two_turns
from tests.actors.llm.test_paged import PAGED
from tests.actors.llm.test_vision import showing
from tests.support.engine import answer, generated, load
from tests.support.gguf_files import save_gguf
from tests.support.models import ARCHITECTURES, save_tiny_model, tiny_model
from tests.support.seeing import SEEING_ARCHITECTURES, disc, save_seeing_model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no NVIDIA card")

TOKENS = list(range(100, 160))


def logits_in_steps(runner):
    state = runner.new_state()
    parts = (TOKENS[:40], TOKENS[40:49], TOKENS[49:58], TOKENS[58:59], TOKENS[59:])  # each size again, for a replay
    return torch.cat([runner.run([Span(state, part, len(part))]) for part in parts]).cpu()


def relative_error(got, expected):
    return float((got - expected).norm() / expected.norm())


@pytest.mark.parametrize(("name", "is_paged"), [*product(ARCHITECTURES, [False]), *product(PAGED, [True])])
def test_output_equals_generate(name, is_paged):
    plain, cuda = tiny_model(name), choose_device("cuda")
    runner = RunnerChoice(plain.config, cuda, "fp32", None, is_paged=is_paged).build(deepcopy(plain).to(cuda))
    first, second = two_turns(served(plain, runner))
    for tokens, usage in first + second:
        assert tokens == generated(plain, tokens[: usage.prompt_tokens])


@pytest.mark.parametrize("is_paged", [False, True])
@pytest.mark.parametrize(("precision", "tolerance"), [("auto", 0.1), ("fp16", 0.03)])
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_saved_model_runs_in_16_bits(name, precision, tolerance, is_paged, home, tmp_path):
    model = load(save_tiny_model(name, tmp_path / "model"), home, precision=precision, paged_attention=is_paged)
    expected = tiny_model(name)(torch.tensor([TOKENS])).logits[0]
    assert model.info.device == "cuda"
    assert relative_error(logits_in_steps(model.runner), expected) < tolerance


@pytest.mark.parametrize("name", ["smollm3", "ministral3", "gemma3_text", "gemma4_text, with shared caches"])
def test_a_replayed_step_gives_the_very_logits_of_a_plain_one(name):
    model = tiny_model(name).to(choose_device("cuda"), torch.bfloat16)
    graphed = RunnerChoice(model.config, model.device, "bf16", None).build(model)
    assert graphed.graphs

    def logits_of(runner):
        first, second = runner.new_state(), runner.new_state()
        logits = [runner.run([Span(first, TOKENS * 4, 1)])]  # the steps below then cross a page of the cache
        for n in range(30):
            spans = [Span(first, TOKENS[n : n + 1 + n % 3], 1), Span(second, TOKENS[n : n + 3 - n % 3], 1)]
            logits.append(runner.run(spans[: 1 + n % 2]))
        return torch.cat(logits)

    assert torch.equal(logits_of(graphed), logits_of(BatchedRunner(model, None, torch.bfloat16)))


@pytest.mark.parametrize("name", ["qwen3", "phi3", "granite", "gemma4_text, with experts"])
def test_a_gguf_file_is_widened(name, home, tmp_path):
    plain = tiny_model(name)
    model = load(save_gguf(plain, tmp_path / "tiny.gguf", lambda _: "Q8_0"), home, precision="auto")
    assert model.info.device == "cuda"
    assert relative_error(logits_in_steps(model.runner), plain(torch.tensor([TOKENS])).logits[0]) < 0.1


@pytest.mark.parametrize("kind", SEEING_ARCHITECTURES)
def test_images_are_seen(kind, home, tmp_path):
    folder = save_seeing_model(kind, tmp_path / "model")

    def answered(**settings):
        model = load(folder, home, **settings)
        chat = [showing(disc("red"), disc("blue", (128, 160)))]
        ((tokens, usage),) = answer(Engine(model, batch_size=2, chunk_tokens=11), model, [chat], 6)
        return tokens[usage.prompt_tokens :]

    assert answered(device="cuda") == answered(device="cpu")
    assert len(answered(device="cuda", precision="auto")) == 6


@pytest.mark.parametrize("is_paged", [False, True])
def test_a_prompt_comes_back_from_the_disk(is_paged, home, tmp_path):
    folder = save_tiny_model("qwen3", tmp_path / "model", test_disk_cache.TEMPLATE)
    chat = [test_disk_cache.SYSTEM, ChatMessage("user", "Hello.")]
    runs = []
    for _ in range(2):
        model = load(folder, home, device="cuda", paged_attention=is_paged)
        runs += answer(Engine(model, batch_size=1), model, [chat], 4)
        model.disk.flush()
    (cold, _), (warm, usage) = runs
    assert warm == cold
    assert usage.prompt_tokens - usage.cached_tokens <= 64


def test_a_decider_answers_as_its_sdk_does_on_a_cpu(laya_folder, home):
    assert compare("tiny", laya_folder, Settings(home=home, device="cuda", decider_models=f"tiny={laya_folder}"))
