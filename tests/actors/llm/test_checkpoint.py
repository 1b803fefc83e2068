"""From a folder to a plan and a loaded model."""

import asyncio
import json
import shutil
from dataclasses import astuple

import pytest
import torch
from safetensors.torch import load_file, save_file

from tandem.actors.errors import StartupError
from tandem.actors.llm.loading import checkpoint as checkpoints
from tandem.actors.llm.loading import quality
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.llm.loading.gate_process import run_gate
from tandem.actors.llm.loading.memory_plan import plan_memory
from tandem.actors.llm.runners.base import Span
from tandem.actors.settings import Settings
from tests.support.homes import with_kernels
from tests.support.models import save_tiny_model


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return save_tiny_model("qwen3", tmp_path_factory.mktemp("model"))


@pytest.fixture
def folder(saved, tmp_path):
    return shutil.copytree(saved, tmp_path / "model")


def open_model(folder, precision="fp32"):
    return Checkpoint(
        "model", folder, Settings(home=with_kernels(folder.parent / "home"), device="cpu", precision=precision)
    )


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_no_layer_is_swapped_for_code_from_the_hub(folder):
    assert not open_model(folder).weights.read(None, torch.device("cpu")).use_kernels


def test_missing_weights_are_refused(folder):
    weights = {name: weight.clone() for name, weight in load_file(folder / "model.safetensors").items()}
    del weights["model.layers.1.mlp.up_proj.weight"]
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    with pytest.raises(StartupError, match=r"lacks 1 of its weights, such as model\.layers\.1\.mlp\.up_proj"):
        open_model(folder).load()


def test_a_format_that_a_cpu_widens_is_claimed_at_that_size(folder):
    in_bf16 = open_model(folder, "bf16").plan.weight_bytes
    edit(folder / "config.json", quantization_config={"quant_method": "mxfp4"})
    assert open_model(folder, "auto").plan.weight_bytes == in_bf16


@pytest.mark.parametrize(
    "quantisation", [{"quant_method": "gptq", "bits": 4}, {"quant_method": "unheard-of"}, {"bits": 4}]
)
def test_a_quantisation_that_cannot_run_here_is_refused_before_any_weight_is_read(folder, quantisation):
    edit(folder / "config.json", quantization_config=quantisation)
    (folder / "model.safetensors").unlink()
    with pytest.raises(StartupError, match="quantised in a way that cannot run here"):
        open_model(folder, "auto")


def test_fp8_on_a_cpu_runs_like_the_weights_that_it_stands_for(folder):
    weights = {name: weight.clone() for name, weight in load_file(folder / "model.safetensors").items()}
    stored = dict(weights)
    for name in [name for name in weights if name.endswith("_proj.weight")]:
        stored[name] = (weights[name] * 4).to(torch.float8_e4m3fn)
        stored[name + "_scale_inv"] = torch.full([size // 32 for size in weights[name].shape], 0.25)
        weights[name] = stored[name].float() / 4

    def logits(tensors):
        save_file(tensors, folder / "model.safetensors", {"format": "pt"})
        model = open_model(folder, "int8").load()
        assert model.info.precision == "int8"
        return model.runner.run([Span(model.runner.new_state(), [5, 6, 7], 1)])

    expected = logits(weights)
    edit(folder / "config.json", quantization_config={"quant_method": "fp8", "weight_block_size": [32, 32]})
    assert torch.equal(logits(stored), expected)


def test_an_agents_context_comes_before_the_caches_usual_share(folder):
    edit(folder / "config.json", max_position_embeddings=65_536)
    checkpoint = open_model(folder)
    settings = Settings(home=folder.parent, memory_floor_gib=0)
    free_bytes = checkpoint.plan.bytes_at(20_000)
    assert plan_memory(checkpoint.weights, checkpoint.choice, settings, free_bytes).context_tokens == 16_384


def test_a_model_that_fails_the_gate_gets_the_plan_of_bf16(folder, monkeypatch):
    monkeypatch.setattr(quality, "MAX_PERPLEXITY_RATIO", 0.0)
    edit(folder / "config.json", max_position_embeddings=64)  # the gate reads no more than this
    in_bf16 = open_model(folder, "bf16").plan
    checkpoint = open_model(folder, "auto")
    assert checkpoint.plan.weight_bytes < in_bf16.weight_bytes
    assert checkpoint.load().info.precision == "bf16"
    assert (checkpoint.plan, checkpoint.claim_bytes) == (in_bf16, in_bf16.claim_bytes)
    assert open_model(folder, "auto").plan == in_bf16  # the next start knows before it loads


@pytest.mark.parametrize(("do_sample", "temperature"), [(False, 0.0), (True, 0.6)])
def test_the_makers_choice_of_sampling(folder, do_sample, temperature):
    edit(folder / "generation_config.json", do_sample=do_sample, temperature=0.6, _from_model_config=False)
    assert open_model(folder).load().sampling.temperature == temperature


def test_yarn_stretches_the_context_by_its_factor(folder):
    rope = {"rope_type": "yarn", "rope_theta": 1e4, "factor": 4.0, "original_max_position_embeddings": 2048}
    edit(folder / "config.json", rope_parameters=rope)
    assert open_model(folder).plan.context_tokens == 8192


def test_int4_is_smaller_and_gives_way_to_int8_if_it_fails_the_gate(folder, monkeypatch):
    edit(folder / "config.json", max_position_embeddings=64)
    monkeypatch.setattr(quality, "MAX_INT4_PERPLEXITY_RATIO", 10.0)
    checkpoint = open_model(folder, "int4")
    assert checkpoint.load().info.precision == "int4"
    assert checkpoint.plan.weight_bytes < open_model(folder, "int8").plan.weight_bytes
    monkeypatch.setattr(quality, "MAX_INT4_PERPLEXITY_RATIO", 0.0)
    assert open_model(folder, "int4").load().info.precision == "int8"


@pytest.mark.parametrize(
    ("perplexities", "settings", "widths"),
    [
        ({}, {}, (8, 8)),
        ({(8, 8): 1.011}, {}, (8, 16)),
        ({(8, 8): 1.011, (8, 16): float("nan")}, {}, (16, 8)),
        ({(16, 16): 1.015, (8, 8): 1.021, (8, 16): 1.021, (16, 8): 1.021}, {}, (16, 16)),
        ({}, {"cache_bits": "16"}, (8, 16)),
        ({}, {"activation_bits": 16}, (16, 8)),
    ],
)
def test_eight_bit_arithmetic_is_used_only_where_it_passes(folder, home, monkeypatch, perplexities, settings, widths):
    def measure(choice):
        return perplexities.get(astuple(choice.widths), 1.0) if choice.is_integer else 1.0

    monkeypatch.setattr(quality, "MIN_NARROWED_PARAMETERS", 0)
    settings = Settings(home=home, device="cpu", **settings)
    checkpoint = Checkpoint("model", folder, settings)
    assert (
        astuple(quality.QualityGate(checkpoint.weights, checkpoint.choice, settings).settle(measure).widths) == widths
    )


@pytest.fixture
def large(folder, monkeypatch):
    monkeypatch.setattr(checkpoints, "MIN_DEFERRING_PARAMETERS", 0)
    edit(folder / "config.json", max_position_embeddings=128)
    return folder


def test_a_large_model_serves_after_a_glance_and_the_gate_has_the_last_word(large):
    checkpoint = open_model(large, "auto")
    info = checkpoint.load().info
    assert (info.precision, info.awaits_gate, checkpoint.gate_verdict()) == ("int8", True, None)
    asyncio.run(run_gate("model", large, Settings(home=large.parent / "home", device="cpu")))
    assert checkpoint.gate_verdict() is True
    assert not open_model(large, "auto").load().info.awaits_gate
    (record,) = (large.parent / "home/gate").glob("*/int8-16-16")
    record.write_text(str(1.03 * float(record.read_text())))
    assert checkpoint.gate_verdict() is False
    assert open_model(large, "auto").load().info.precision == "bf16"


def test_a_model_that_fails_at_a_glance_never_serves_before_the_gate(large, monkeypatch):
    monkeypatch.setattr(quality, "MAX_PERPLEXITY_RATIO", 0.5)
    info = open_model(large, "auto").load().info
    assert (info.precision, info.awaits_gate) == ("bf16", False)
