"""GGUF files give the logits of the weights that the gguf package reads from them."""

import shutil

import gguf
import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from tandem.actors import machine
from tandem.actors.errors import StartupError
from tandem.actors.gguf_names import by_quant
from tandem.actors.hub import model_folder
from tandem.actors.llm.kernels.library import Widths
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.llm.runners.base import Span
from tandem.actors.llm.runners.native import NativeRunner
from tandem.actors.llm.runners.native_linear import NativeLinear
from tandem.actors.llm.weights.gguf.file import GgufTensor
from tandem.actors.llm.weights.gguf.modules import GgufLinear
from tandem.actors.llm.weights.gguf.tokenizer import generation_config_of, tokenizer_of
from tandem.actors.llm.weights.gguf.weights import GgufWeights
from tandem.actors.llm.weights.packer import Packer
from tandem.actors.sense import built_in_text
from tandem.actors.settings import Settings
from tests.support.engine import load
from tests.support.gguf_files import TYPES, blocks_of, save_gguf
from tests.support.models import tiny_model
from tests.support.server import SMALL

NATIVE_TYPES = ["Q4_0", "Q4_1", "Q4_K", "Q5_K", "Q6_K", "Q8_0", "MXFP4"]
TOKENS = list(range(100, 9000, 200))
YARN = {"rope_type": "yarn", "rope_theta": 1e4, "factor": 64.0, "original_max_position_embeddings": 32}
YARN["attention_factor"] = 1.1
MORE_VALUE_HEADS = {"linear_num_value_heads": 6, "linear_value_head_dim": 32}
MIXTURE = {"attn_q": "Q4_K", "attn_k": "Q5_K", "attn_v": "Q6_K", "ffn_gate": "Q4_0", "ffn_down": "Q8_0"}


def mixture(name):
    return next((type_name for part, type_name in MIXTURE.items() if part in name), "Q4_0")


def linear_of(type_name, outputs=70, inputs=512):
    blocks = blocks_of(np.random.default_rng(0).normal(size=(outputs, inputs)).astype(np.float32), type_name)
    linear = GgufLinear(GgufTensor((outputs, inputs), type_name, blocks), None)
    return linear, torch.tensor(gguf.dequantize(blocks, TYPES[type_name]))


def logits_of(model):
    return model.runner.run([Span(model.runner.new_state(), TOKENS, len(TOKENS))])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    model = tiny_model("llama", hidden_size=256, head_dim=64)
    path = save_gguf(model, tmp_path_factory.mktemp("gguf") / "tiny.gguf", mixture)
    return path, model(torch.tensor([TOKENS])).logits[0]


@pytest.mark.parametrize("type_name", NATIVE_TYPES)
def test_blocks_are_repacked_without_loss(kernels, type_name):
    linear, weights = linear_of(type_name)
    read_back = NativeLinear(kernels, [linear], widths=Widths(8))(torch.eye(512)).T
    assert (read_back - weights).abs().max() < 1e-6 * weights.abs().max()


@pytest.mark.parametrize("type_name", ["Q5_0", "Q2_K"])
def test_another_type_is_widened(kernels, type_name):
    linear, weights = linear_of(type_name)
    assert (NativeLinear(kernels, [linear])(torch.eye(512)).T - weights).abs().max() < weights.abs().max() / 250


@pytest.mark.parametrize("type_name", NATIVE_TYPES)
def test_a_rows_result_does_not_depend_on_its_neighbours(kernels, type_name):
    native = NativeLinear(kernels, [linear_of(type_name)[0]], widths=Widths(8))
    x = torch.randn(23, 512)
    assert torch.equal(native(x), torch.cat([native(rows) for rows in x.split([1, 2, 3, 4, 5, 8])]))


@pytest.mark.parametrize(("precision", "runner", "tolerance"), [("auto", "native", 0.02), ("fp32", "packed", 0.001)])
def test_a_mixture_of_types_gives_the_logits_of_its_weights(saved, home, precision, runner, tolerance):
    path, expected = saved
    model = load(path, home, precision=precision, device="cpu")
    assert model.info.runner == runner
    assert (logits_of(model) - expected).abs().max() < tolerance * expected.std()


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("smollm3", {"no_rope_layer_interval": 4, "num_hidden_layers": 4}),
        ("qwen2", {}),
        ("qwen3", {}),
        ("granite", {}),
        ("phi3", {}),
        ("gemma3_text", {"num_hidden_layers": 6, "layer_types": None, "query_pre_attn_scalar": 32}),
        ("qwen3, with YaRN", {"rope_parameters": YARN}),
        ("qwen3_moe", {"norm_topk_prob": True}),
        ("qwen3_5_text", MORE_VALUE_HEADS),
        ("qwen3_5_moe_text", MORE_VALUE_HEADS),
        ("gemma4_text", {"tie_word_embeddings": True}),
        ("gemma4_text, with shared caches", {}),
        ("gemma4_text, with experts", {}),
        ("gpt_oss", {"swiglu_limit": 7.0}),
    ],
)
def test_each_architecture(name, fields, home, tmp_path):
    plain = tiny_model(name, **fields)
    path = save_gguf(plain, tmp_path / "tiny.gguf", lambda name: "MXFP4" if "_exps" in name else "Q8_0")
    expected = plain(torch.tensor([TOKENS])).logits[0]
    native = load(path, home, precision="auto", device="cpu")
    assert native.info.runner == "native"
    assert (logits_of(native) - expected).abs().max() < 0.03 * expected.std()
    assert (logits_of(load(path, home, device="cpu")) - expected).abs().max() < 0.001 * expected.std()


def test_experts_stay_packed_and_a_rows_result_does_not_depend_on_its_neighbours(home, tmp_path):
    plain = tiny_model("qwen3_moe", hidden_size=256, moe_intermediate_size=256, num_experts=16, head_dim=64)
    path = save_gguf(plain, tmp_path / "tiny.gguf", lambda _: "Q4_K")
    model = load(path, home, precision="auto", device="cpu")
    embedding_bytes = 49152 * 144
    assert sum(file.stat().st_size for file in home.glob("packed/*/*")) < path.stat().st_size - embedding_bytes
    state = model.runner.new_state()
    one_by_one = torch.cat([model.runner.run([Span(state, [token], 1)]) for token in TOKENS])
    assert torch.equal(one_by_one, logits_of(model))


def test_a_key_with_a_value_for_each_layer(home, tmp_path):
    plain = tiny_model("granite")
    path = save_gguf(plain, tmp_path / "tiny.gguf", lambda _: "F32", keys={"attention.head_count_kv": [2, 2]})
    assert torch.allclose(logits_of(load(path, home, device="cpu")), plain(torch.tensor([TOKENS])).logits[0], atol=1e-4)


def test_ollamas_keys(home, tmp_path):
    def checkpoint_of(plain, keys, **options):
        path = save_gguf(plain, tmp_path / f"{plain.config.model_type}.gguf", lambda _: "F16", keys=keys, **options)
        return Checkpoint("tiny", path, Settings(home=home))

    keys = {"rope.scaling_beta": 0.5, "tokenizer.ggml.pre": None, "tokenizer.chat_template": "{{ .Prompt }}"}
    mistral = checkpoint_of(tiny_model("ministral3"), keys).weights
    assert mistral.config.rope_parameters["llama_4_scaling_beta"] == 0.5
    assert r"\p{Lu}" in mistral.tokenizer().backend_tokenizer.to_str()
    chat = [{"role": "user", "content": "Hi"}]
    prompt = mistral.tokenizer().apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
    assert prompt == "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n"

    keys = {"rope.freq_base": None, "attention.layer_norm_rms_epsilon": None, "context_length": 131072}
    rope = checkpoint_of(tiny_model("gemma3_text"), keys).weights.config.rope_parameters["full_attention"]
    assert (rope["rope_theta"], rope["factor"]) == (1e6, 8)

    keys = {"rope.scaling.type": None}
    config = checkpoint_of(tiny_model("gpt_oss"), keys, architecture="gptoss").weights.config
    assert (config.model_type, config.rope_parameters["rope_type"]) == ("gpt_oss", "yarn")


def sentencepiece_keys(architecture):
    tokens = ["<unk>", "<s>", "</s>", "<|user|>", "\u2581", "a", "\u2581a", "\u2581\u2581"]
    keys = {
        "model": "llama",
        "tokens": tokens,
        "scores": [0, 0, 0, 0, -3, -4, -1, -2],
        "token_type": [2, 3, 3, 3, 1, 1, 1, 1],
    }
    return {f"tokenizer.ggml.{key}": value for key, value in keys.items()} | {"general.architecture": architecture}


@pytest.mark.parametrize(
    ("architecture", "text", "tokens"),
    [
        ("llama", " a", [4, 6]),
        ("llama", "<|user|>a", [3, 6]),
        ("llama", "<|user|> a", [3, 4, 6]),
        ("phi3", "<|user|>\n a", [3, 6]),
    ],
)
def test_sentencepiece_has_spaces_where_llama_cpp_does(architecture, text, tokens):
    assert tokenizer_of(sentencepiece_keys(architecture)).encode(text, add_special_tokens=False) == tokens


@pytest.mark.parametrize(
    ("tokens", "endings"),
    [
        (["a", "</s>", "<eos>", "<|end_of_text|>", "<|end|>"], {1, 2, 3, 4}),
        (["<|channel|>", "<|end|>", "<|call|>"], {2}),
    ],
)
def test_what_ends_a_turn(tokens, endings):
    keys = {"general.architecture": "llama", "tokenizer.ggml.tokens": tokens}
    keys["tokenizer.ggml.token_type"] = [3] * len(tokens)
    assert set(generation_config_of(keys).eos_token_id) == endings


def test_a_file_under_another_name_is_not_packed_again(saved, home, tmp_path):
    load(saved[0], home, precision="auto", device="cpu")
    (tmp_path / "other.gguf").symlink_to(saved[0])
    load(tmp_path / "other.gguf", home, precision="auto", device="cpu")
    assert len(list((home / "packed").iterdir())) == 1


def test_a_split_file_is_read_whole_and_a_missing_part_is_named(home, tmp_path):
    plain = tiny_model("qwen3")
    first = save_gguf(plain, tmp_path / "tiny.gguf", lambda _: "F16", split_max_tensors=10)
    *_, last = sorted(tmp_path.glob("*.gguf"))
    assert model_folder(str(last)) == first != last
    expected = plain(torch.tensor([TOKENS])).logits[0]
    assert (logits_of(load(first, home, precision="int8", device="cpu")) - expected).abs().max() < 0.03 * expected.std()
    last.unlink()
    with pytest.raises(StartupError, match=f"{last.name} is missing"):
        model_folder(str(first))


def test_the_files_own_tokenizer_and_template(saved, home):
    own = Checkpoint("tiny", saved[0], Settings(home=home)).weights.tokenizer()
    original = AutoTokenizer.from_pretrained(model_folder(SMALL))
    chat = [{"role": "user", "content": built_in_text() + " 20261230  naïve 東京\n\n\t 7"}]
    prompt = original.apply_chat_template(chat, tokenize=False)
    published = Tokenizer.from_file(str(model_folder(SMALL) / "tokenizer.json"))
    assert own.apply_chat_template(chat)["input_ids"] == published.encode(prompt).ids


def test_a_second_start_maps_what_the_first_one_packed(saved, home, monkeypatch):
    first = logits_of(load(saved[0], home, precision="auto", device="cpu"))
    cut = max((home / "packed").glob("*/*"), key=lambda file: file.stat().st_size)
    cut.write_bytes(b"cut short")
    one, other = sorted((home / "packed").glob("*/*"), key=lambda file: file.stat().st_size)[1:3]
    swapped = other.read_bytes(), one.read_bytes()
    assert len(swapped[0]) == len(swapped[1])
    for file, content in zip((one, other), swapped, strict=True):
        file.unlink()  # the first model still has it mapped
        file.write_bytes(content)
    assert torch.equal(logits_of(load(saved[0], home, precision="auto", device="cpu")), first)
    monkeypatch.delattr(Packer, "_fill")
    assert torch.equal(logits_of(load(saved[0], home, precision="auto", device="cpu")), first)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda data: b"", "damaged"),
        (lambda data: b"<html>Not found</html>", "does not begin as one"),
        (lambda data: data[:5000], "damaged"),
        (lambda data: data[:-5000], "cut short"),
        (lambda data: data[:4] + b"\x09" + data[5:], "version 9"),
        (lambda data: data[:8] + b"\xff" * 16 + data[24:], "damaged"),
        (lambda data: data.replace(b"llama", b"mamba"), "'mamba'"),
        (lambda data: data.replace(b"blk.1.ffn_up", b"blk.1.ffn_no"), "no tensor blk.1.ffn_up"),
        (lambda data: data.replace(b"block_count", b"block_other"), "lacks 'block_count'"),
        (lambda data: data.replace(b"\x00smollm", b"\x00sm_llm"), "pre-tokenizer 'sm_llm'"),
    ],
)
def test_a_damaged_or_unknown_file_gets_one_sentence(saved, home, tmp_path, damage, said):
    path = shutil.copy(saved[0], tmp_path / "bad.gguf")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(StartupError, match=said) as refusal:
        Checkpoint("bad", path, Settings(home=home))
    assert ". " not in refusal.value.message
    assert "\n" not in refusal.value.message


def test_a_repositorys_files_by_their_quantisation():
    files = [
        "README.md",
        "Qwen3-8B-Q4_K_M.gguf",
        "Qwen3-8B-UD-Q4_K_XL.gguf",
        "qwen3-8b.q8_0.gguf",
        "mmproj-F16.gguf",
        "BF16/Qwen3-8B-BF16-00002-of-00002.gguf",
    ]
    assert by_quant(files) == {
        "Q4_K_M": files[1],
        "UD-Q4_K_XL": files[2],
        "Q8_0": files[3],
        "BF16": "BF16/Qwen3-8B-BF16-00001-of-00002.gguf",
    }


def test_the_cache_is_sized_for_the_memory_that_other_models_would_give_up(saved, home, monkeypatch):
    monkeypatch.setattr(machine, "free_bytes", lambda: 0)
    budgets = [
        Checkpoint("tiny", saved[0], Settings(home=home, device="cpu"), yielded).plan.cache_bytes
        for yielded in ({}, {"cpu": 2**33})
    ]
    assert budgets[1] == 4 * budgets[0]


@pytest.mark.parametrize("name", ["qwen3_5_text", "qwen3_5_moe_text", "gemma4_text, with experts", "gpt_oss"])
def test_a_file_that_is_not_quantised_goes_through_the_quality_gate(name, home, tmp_path):
    path = save_gguf(tiny_model(name), tmp_path / "tiny.gguf", lambda _: "F16")
    info = load(path, home, precision="auto", device="cpu").info
    assert (info.precision, info.runner) == ("int8", "native")


@pytest.mark.parametrize("type_name", NATIVE_TYPES)
def test_a_widened_prompt_stays_close_and_does_not_depend_on_its_chunks_or_neighbours(type_name, tmp_path, kernels):
    model = tiny_model("llama", hidden_size=256, head_dim=64, intermediate_size=2304)
    path = save_gguf(model, tmp_path / "tiny.gguf", lambda name: "Q8_0" if "embd" in name else type_name)
    weights = Checkpoint("tiny", path, Settings(home=tmp_path)).weights
    runner = NativeRunner(weights.read(None, torch.device("cpu")), kernels, widths=Widths(8, 8))
    exact = runner.run([Span(runner.new_state(), TOKENS, len(TOKENS))])
    whole = runner.run([Span(runner.new_state(), TOKENS, len(TOKENS), is_prompt=True)])
    assert (whole - exact).std() < 0.05 * exact.std()
    state = runner.new_state()
    beside = runner.run([Span(runner.new_state(), TOKENS[:1], 1), Span(state, TOKENS[:7], 7, is_prompt=True)])
    rest = runner.run([Span(state, TOKENS[7:], len(TOKENS) - 7, is_prompt=True)])
    assert torch.equal(torch.cat([beside, rest]), torch.cat([exact[:1], whole]))


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ({"blk.0.ffn_up.scale": 0}, "leave out 1 of its tensors, such as blk.0.ffn_up.scale"),
        ({"blk.0.other.weight": 41}, "the type Q1_0"),
        ({"blk.0.other.weight": 142}, "the type number 142"),
    ],
)
def test_tensors_that_would_be_left_out_or_cannot_be_read_are_named(more, said, tmp_path):
    path = save_gguf(tiny_model("llama"), tmp_path / "tiny.gguf", lambda _: "F16", more=more)
    with pytest.raises(StartupError, match=said):
        GgufWeights("tiny", path)


def test_what_published_files_carry_beside_the_model_may_be_left_out(tmp_path):
    plain = tiny_model("gemma4_text, with shared caches")
    last = plain.config.num_hidden_layers - 1
    names = ["v.blk.0.attn_q.weight", "mm.0.weight", "mtp.fc.weight", "rope_factors_long.weight"]
    names += [f"blk.{last}.attn_k.weight", f"blk.{last}.attn_k_norm.weight", f"blk.{last + 1}.attn_q.weight"]
    more = dict.fromkeys(names, 0) | {"a.blk.0.ffn_up.weight": 142}
    assert GgufWeights("tiny", save_gguf(plain, tmp_path / "tiny.gguf", lambda _: "F16", more=more)).packed_bytes
