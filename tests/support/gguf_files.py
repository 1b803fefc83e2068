"""Writes tiny models as GGUF files, under llama.cpp's names and in its row order."""

import json

import gguf
import numpy as np
import torch
from transformers import AutoTokenizer

from tandem.actors.hub import model_folder
from tests.support.server import SMALL

TYPES = gguf.GGMLQuantizationType
# Where a block's halves lie, and values for them that give weights of a usual size.
_HALVES = {"Q4_K": (0, [1e-4, 8e-4]), "Q5_K": (0, [5e-5, 8e-4]), "Q6_K": (208, [2e-5]), "Q2_K": (80, [2e-3, 3e-3])}
_ARCHITECTURES = {"gemma3_text": "gemma3", "ministral3": "mistral3"}
_PAIRED = ("llama", "smollm3", "granite", "mistral3")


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
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_key_length(config.head_dim)
    writer.add_rope_dimension_count(config.head_dim)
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


def save_gguf(model, path, type_of, *, architecture=None, **options):
    """`model`'s weights become what the file holds, by the gguf package's dequantisation."""
    config = model.config
    own = _ARCHITECTURES.get(config.model_type, config.model_type)
    number = next(number for number, name in gguf.MODEL_ARCH_NAMES.items() if name == own)
    names = gguf.get_tensor_name_map(number, config.num_hidden_layers)
    writer = gguf.GGUFWriter(path, architecture or own, **options)
    _describe(writer, config)
    _add_tokenizer(writer)
    for name, weight in model.named_parameters():
        stored_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
        order = torch.arange(len(weight))
        if own in _PAIRED and (".q_proj" in name or ".k_proj" in name):
            order = order.view(-1, 2, config.head_dim // 2).transpose(1, 2).flatten()
        values = weight[order].numpy()
        if weight.ndim == 1:
            writer.add_tensor(stored_name, values + np.float32(own == "gemma3"))
            continue
        type_name = type_of(stored_name)
        blocks = blocks_of(values, type_name)
        writer.add_tensor(stored_name, blocks, raw_dtype=TYPES[type_name])
        weight[order] = torch.tensor(gguf.dequantize(blocks, TYPES[type_name]))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return sorted(path.parent.glob(f"{path.stem}*.gguf"))[0]
