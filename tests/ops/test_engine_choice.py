"""Which engine runs a GGUF file, and what llama.cpp is expected to take for it."""

import gguf
import numpy as np
import pytest

from tandem.actors.errors import StartupError
from tandem.actors.gguf_header import read_keys
from tandem.actors.gguf_names import OWN_ARCHITECTURES
from tandem.actors.gguf_support import READABLE_TYPES
from tandem.actors.llama_cpp.program import Accelerator, find_accelerator, needs_of
from tandem.actors.settings import Settings
from tandem.ops.driver import engine_choice
from tandem.ops.driver.engine_choice import chosen_engine

CARDS = "  CUDA0: GeForce (24000 MiB, 100 MiB free)\n  CUDA1: GeForce (24000 MiB, 28 MiB free)"
MAC = "  BLAS: Accelerate (0 MiB, 0 MiB free)\n  MTL0: Apple M2 (10922 MiB, 10921 MiB free)"


def header(folder, architecture, keys=None, tensors=None):
    writer = gguf.GGUFWriter(folder / "m.gguf", architecture)
    writer.add_context_length(262_144)
    writer.add_embedding_length(64)
    writer.add_block_count(3)
    writer.add_head_count(4)
    writer.add_head_count_kv([2, 0, 2])
    writer.add_token_list([f"t{number}" for number in range(2_000)])
    writer.add_token_types([1] * 2_000)
    writer.add_chat_template("{{ größe }}")
    for key, value in (keys or {}).items():
        writer.kv_data[0].pop(f"{architecture}.{key}", None)
        writer.add_key_value(f"{architecture}.{key}", value, gguf.GGUFValueType.get_type(value))
    for name, ggml_type in (tensors or {}).items():
        writer.add_tensor_info(name, (128,), np.dtype(np.float32), 512, raw_dtype=ggml_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    writer.close()
    return folder / "m.gguf"


def program(folder, devices):
    path = folder / "llama-server"
    if devices is not None:
        path.write_text(f"#!/bin/sh\necho 'Available devices:\n{devices}'\n")
        path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize(
    ("architecture", "devices", "fields", "engine"),
    [
        ("llama", "", {}, "tandem"),
        ("llama", CARDS, {}, "llama.cpp"),
        ("llama", MAC, {}, "llama.cpp"),
        ("llama", CARDS, {"device": "cpu"}, "tandem"),
        ("llama", CARDS, {"engine": "tandem"}, "tandem"),
        ("llama", "", {"engine": "llama.cpp"}, "llama.cpp"),
        ("granitehybrid", "", {}, "llama.cpp"),
    ],
)
def test_llama_cpp_runs_what_tandem_would_widen_or_cannot_run(tmp_path, architecture, devices, fields, engine):
    settings = Settings(model=str(header(tmp_path, architecture)), llama_server=program(tmp_path, devices), **fields)
    assert chosen_engine(settings) == engine


def test_without_the_program_one_line_says_how_to_get_it(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(engine_choice, "gpu_gib", lambda: 24.0)
    fields = {"model": str(header(tmp_path, "llama")), "llama_server": program(tmp_path, None)}
    assert chosen_engine(Settings(**fields)) == "tandem"
    (line,) = caplog.messages
    assert "brew install llama.cpp" in line
    with pytest.raises(StartupError, match="brew install"):
        chosen_engine(Settings(engine="llama.cpp", **fields))


@pytest.mark.parametrize(("devices", "found"), [(CARDS, Accelerator("cuda", 2**27)), (MAC, Accelerator("mps", None))])
def test_cards_count_together_and_a_macs_memory_is_main_memory(tmp_path, devices, found):
    assert find_accelerator(program(tmp_path, devices), Settings()) == found


def test_the_header_gives_the_cache_and_a_damaged_one_is_named(tmp_path):
    file = header(tmp_path, "granitehybrid")
    assert read_keys(file)["tokenizer.chat_template"] == "{{ größe }}"
    needs = needs_of(file, Settings())
    assert (needs.context_tokens, needs.cache_bytes) == (32_768, 32_768 * 4 * 2 * 16 * 2)
    whole = file.read_bytes()
    for damaged in (b"", b"<html>", whole[:30], whole[:-9_000], whole[:24] + b"\xff" * 64):
        file.write_bytes(damaged)
        with pytest.raises(StartupError, match="is damaged"):
            read_keys(file)


def test_the_list_of_tandems_own_architectures_is_its_engines():
    from tandem.actors.llm.weights.gguf.architectures import ARCHITECTURES

    assert ARCHITECTURES.keys() == OWN_ARCHITECTURES


@pytest.mark.parametrize(
    ("architecture", "tensors", "devices", "engine"),
    [
        ("gptoss", {}, MAC, "tandem"),
        ("gemma3", {}, CARDS, "tandem"),
        ("gemma4", {"a.blk.0.norm.weight": 0}, MAC, "tandem"),
        ("mistral3", {"v.blk.0.attn_q.weight": 0}, MAC, "tandem"),
        ("qwen35", {"blk.0.ssm_dt": 0}, CARDS, "tandem"),
        ("qwen35", {"blk.0.ssm_dt.bias": 0}, CARDS, "llama.cpp"),
        ("gemma4", {"blk.0.ffn_down_exps.scale": 0, "blk.0.ffn_gate_inp.scale": 0}, "", "tandem"),
        ("qwen3", {"blk.0.ffn_up.weight": 40, "blk.0.ffn_up.scale": 0}, "", "llama.cpp"),
        ("qwen3", {"blk.0.ffn_up.weight": 41}, "", "llama.cpp"),
        ("qwen3", {"blk.0.ffn_up.weight": 142}, "", "llama.cpp"),
    ],
)
def test_a_file_goes_to_the_engine_that_can_load_it(tmp_path, architecture, tensors, devices, engine):
    file = header(tmp_path, architecture, tensors=tensors)
    assert chosen_engine(Settings(model=str(file), llama_server=program(tmp_path, devices))) == engine


def test_the_readable_types_are_those_that_the_gguf_package_widens():
    types = gguf.GGMLQuantizationType
    assert {types.F32, types.F16, *gguf.quants._type_traits} == READABLE_TYPES


GEMMA_4 = {
    "block_count": 30,
    "attention.head_count_kv": [8, 8, 8, 8, 8, 2] * 5,
    "attention.sliding_window_pattern": ([True] * 5 + [False]) * 5,
    "attention.sliding_window": 1024,
    **dict.fromkeys(["attention.key_length", "attention.value_length"], 512),
    **dict.fromkeys(["attention.key_length_swa", "attention.value_length_swa"], 256),
}


def test_sliding_layers_claim_their_windows_alone(tmp_path, monkeypatch):
    file = header(tmp_path, "gemma4", GEMMA_4)
    assert round(needs_of(file, Settings()).cache_bytes / 2**30, 1) == 2.3
    limited = needs_of(file, Settings(cache_gib=2))
    assert 0 <= 2**31 - limited.cache_bytes < 5 * 2 * 1024 * 2
    monkeypatch.setenv("LLAMA_ARG_SWA_FULL", "1")
    assert round(needs_of(file, Settings()).cache_bytes / 2**30, 1) == 6.9


@pytest.mark.parametrize(
    ("architecture", "keys", "tokens_of_all_layers"),
    [
        ("gpt-oss", {"attention.sliding_window": 128}, 2 * 32_768 + 2 * 1536),
        ("phi3", {"attention.sliding_window": 128}, 4 * 32_768),
        ("gemma4", {"attention.shared_kv_layers": 1}, 3 * 32_768),
        ("qwen35", {"full_attention_interval": 4, "attention.head_count_kv": [0, 0, 0, 2]}, 32_768),
    ],
)
def test_each_layer_claims_what_it_keeps(tmp_path, architecture, keys, tokens_of_all_layers):
    file = header(tmp_path, architecture, {"block_count": 4, "attention.head_count_kv": 2} | keys)
    assert needs_of(file, Settings()).cache_bytes == tokens_of_all_layers * 2 * 32 * 2
