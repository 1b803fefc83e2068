import pytest
import torch

from tandem.actors.llm.kernels.library import Widths, load_kernels
from tandem.actors.llm.runners.base import Span
from tandem.actors.llm.runners.batched import BatchedRunner
from tandem.actors.llm.runners.int8 import WeightOnlyLinear, best_quantiser, torch_int8
from tandem.actors.llm.runners.native import NativeRunner
from tandem.actors.llm.runners.native_linear import NativeLinear
from tandem.actors.llm.weights.packer import Packer
from tests.support.models import tiny_model


@pytest.mark.parametrize("rows", [1, 5, 6, 7, 40])
def test_every_kind_of_linear_is_close_to_the_float_one(kernels, rows):
    torch.manual_seed(rows)
    linear, x = torch.nn.Linear(1088, 70).requires_grad_(False), torch.randn(rows, 1088)
    x[:, 3] = 40  # an outlier, as real activations have
    for quantised in (
        best_quantiser(kernels)([linear]),
        torch_int8([linear]),
        WeightOnlyLinear(linear.weight, linear.bias),
    ):
        assert (quantised(x) - linear(x)).abs().max() < 0.03


def test_full_scale_operands_do_not_overflow(kernels):
    linear = torch.nn.Linear(8192, 32, bias=False).requires_grad_(False)
    linear.weight.fill_(-1)
    assert torch.allclose(best_quantiser(kernels)([linear])(-torch.ones(2, 8192)), torch.tensor(8192.0), rtol=1e-2)


def test_without_a_compiler_torch_does_the_work(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    assert best_quantiser(load_kernels(tmp_path)) is torch_int8


@pytest.mark.parametrize("kind", ["qwen3", "qwen2", "mistral", "ministral3", "gemma4_text, with shared caches"])
def test_the_int8_runners_follow_transformers_across_cache_blocks(kernels, kind):
    model = tiny_model(kind)
    for name, weight in model.named_parameters():
        if "q_norm" in name:
            weight /= 8  # Gemma 4 does not scale its scores, and at random their peaks would magnify any rounding
    tokens = torch.randint(100, 9000, (300,)).tolist()
    expected = model(torch.tensor([tokens])).logits[0]
    runners = [BatchedRunner(model, best_quantiser(kernels), torch.float32)]
    if kernels:
        runners.append(NativeRunner(model, kernels))
    for runner in runners:
        state, other = runner.new_state(), runner.new_state()
        logits = [runner.run([Span(other, [7, 8, 9], 0), Span(state, tokens[:250], 250)])]
        runner.run([Span(state, [5] * 9, 0)])
        state = runner.copy_state(state, 250)
        logits += [runner.run([Span(state, part, len(part))]) for part in (tokens[250:251], tokens[251:])]
        assert (torch.cat(logits) - expected).abs().max() < 0.02 * expected.std()


@pytest.mark.parametrize("kind", ["qwen3", "mistral"])
def test_eight_bit_arithmetic_stays_close_and_never_depends_on_the_batch(kernels, kind):
    model = tiny_model(kind)
    tokens = torch.randint(100, 9000, (300,)).tolist()
    expected = model(torch.tensor([tokens])).logits[0]
    runner = NativeRunner(model, kernels, widths=Widths(8, 8))
    whole = runner.run([Span(runner.new_state(), tokens, 300)])
    assert (whole - expected).std() < 0.03 * expected.std()
    state = runner.new_state()
    parts = [runner.run([Span(runner.new_state(), [7, 8], 0), Span(state, tokens[:250], 250)])]
    runner.run([Span(state, [5] * 9, 0)])
    state = runner.copy_state(state, 250)
    parts += [runner.run([Span(state, part, len(part))]) for part in (tokens[250:251], tokens[251:])]
    assert torch.equal(torch.cat(parts), whole)


def test_four_bits_fit_better_than_plain_rounding(kernels):
    linear = torch.nn.Linear(256, 64, bias=False).requires_grad_(False)
    groups = torch.nn.init.normal_(linear.weight).view(-1, 32)
    low, step = groups.amin(1, True), (groups.amax(1, True) - groups.amin(1, True)) / 15
    plain_error = (((groups - low) / step).round() * step + low - groups).std()
    packed = NativeLinear(kernels, [linear], Packer(kernels, in_four_bits=True))(torch.eye(256)).T
    assert (packed - linear.weight).std() < 0.97 * plain_error
