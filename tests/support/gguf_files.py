"""Writes tiny models as GGUF files, under llama.cpp's names and in its row order."""

import json

import gguf
import numpy as np
import torch
from transformers import AutoTokenizer

from tandem.actors.hub import model_folder
from tests.support.gguf_layouts import own_keys, stored_weights
from tests.support.server import SMALL

TYPES = gguf.GGMLQuantizationType
# Where a block's halves lie, and values for them that give weights of a usual size.
_HALVES = {"Q4_K": (0, [1e-4, 8e-4]), "Q5_K": (0, [5e-5, 8e-4]), "Q6_K": (208, [2e-5]), "Q2_K": (80, [2e-3, 3e-3])}
_ARCHITECTURES = {
    "gemma3_text": "gemma3",
    "gemma4_text": "gemma4",
    "gpt_oss": "gpt-oss",
    "ministral3": "mistral3",
    "qwen3_5_moe_text": "qwen35moe",
    "qwen3_5_text": "qwen35",
    "qwen3_moe": "qwen3moe",
}


def blocks_of(values, type_name):
    """The gguf package cannot quantise to the K types, so those are drawn at random."""
    if type_name not in _HALVES:
        return gguf.quantize(values, TYPES[type_name])
    rows, inputs = values.shape
    chance = np.random.default_rng(abs(int(values[0, :8].sum() * 1e6)))
    blocks = chance.integers(
        256, size=(rows, inputs // 256, gguf.GGML_QUANT_SIZES[TYPES[type_name]][1]), dtype=np.uint8
    )
    start, halves = _HALVES[type_name]
    blocks[..., start : start + 2 * len(halves)] = np.float16(halves).view(np.uint8)
    return blocks.reshape(rows, -1)


def _describe(writer, config):
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(getattr(config, "intermediate_size", 0))
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.per_layer_config[0].num_key_value_heads)
    writer.add_key_length(config.per_layer_config[config.num_hidden_layers - 1].head_dim)
    writer.add_rope_dimension_count(config.per_layer_config[0].head_dim)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters.get("full_attention", config.rope_parameters)["rope_theta"])
    if getattr(config, "sliding_window", None):
        writer.add_sliding_window(config.sliding_window)
    if config.model_type == "granite":
        writer.add_embedding_scale(config.embedding_multiplier)
        writer.add_residual_scale(config.residual_multiplier)
        writer.add_attention_scale(config.attention_multiplier)
        writer.add_logit_scale(config.logits_scaling)


def _add_tokenizer(writer):
    tokenizer = AutoTokenizer.from_pretrained(model_folder(SMALL))
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    merges = json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([3 if number in tokenizer.added_tokens_decoder else 1 for number in range(len(tokens))])
    writer.add_token_merges([" ".join(merge) for merge in merges])
    writer.add_bos_token_id(tokenizer.bos_token_id)
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_chat_template(tokenizer.chat_template)


def save_gguf(model, path, type_of, *, architecture=None, keys=None, more=None, **options):
    """`model`'s weights become what the file holds, by the gguf package's dequantisation. A key of None is left out."""
    config = model.config
    own = _ARCHITECTURES.get(config.model_type, config.model_type)
    writer = gguf.GGUFWriter(path, architecture or own, **options)
    _describe(writer, config)
    _add_tokenizer(writer)
    for short_key, value in (own_keys(config) | (keys or {})).items():
        key = short_key if short_key.startswith("tokenizer.") else f"{writer.arch}.{short_key}"
        writer.kv_data[0].pop(key, None)
        if value is not None:
            writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
    for name, values, take_back in stored_weights(model, own):
        if take_back is None:
            writer.add_tensor(name, values.contiguous().numpy())
            continue
        type_name = type_of(name)
        blocks = blocks_of(values.flatten(0, -2).contiguous().numpy(), type_name)
        writer.add_tensor(name, blocks.reshape(*values.shape[:-1], -1), raw_dtype=TYPES[type_name])
        take_back(torch.tensor(gguf.dequantize(blocks, TYPES[type_name])).view(values.shape))
    for name, ggml_type in (more or {}).items():
        writer.add_tensor(name, np.zeros(32, np.float32), raw_dtype=ggml_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return sorted(path.parent.glob(f"{path.stem}*.gguf"))[0]
