"""How llama.cpp lays out each architecture: its keys, and its tensors' names, order and offsets."""

from functools import partial

import gguf
import torch

_PAIRED = ("llama", "smollm3", "granite", "mistral3")
_ADDED_TO_NORMS = ("gemma3", "qwen35", "qwen35moe")
_KEPT_AS_FLOATS = ("ffn_gate_inp", "ssm_conv1d")
_LOOSE = {
    "A_log": "ssm_a",
    "dt_bias": "ssm_dt.bias",
    "layer_scalar": "layer_output_scale.weight",
    "per_expert_scale": "ffn_down_exps.scale",
    "scale": "ffn_gate_inp.scale",
    "sinks": "attn_sinks.weight",
}


def own_keys(config):
    keys = {}
    rope = config.rope_parameters
    if rope.get("rope_type") == "yarn":
        keys |= {"rope.scaling.type": "yarn", "rope.scaling.factor": rope["factor"]}
        keys["rope.scaling.original_context_length"] = rope["original_max_position_embeddings"]
        keys["rope.scaling.yarn_attn_factor"] = rope.get("attention_factor")
    if getattr(config, "num_experts", 0):
        keys["expert_count"] = config.num_experts
        keys["expert_used_count"] = getattr(config, "top_k_experts", None) or config.num_experts_per_tok
        keys["expert_feed_forward_length"] = getattr(config, "moe_intermediate_size", None)
        keys["expert_shared_feed_forward_length"] = getattr(config, "shared_expert_intermediate_size", None)
    if config.model_type.startswith("qwen3_5"):
        keys |= {
            "ssm.conv_kernel": config.linear_conv_kernel_dim,
            "ssm.state_size": config.linear_key_head_dim,
            "ssm.group_count": config.linear_num_key_heads,
            "ssm.time_step_rank": config.linear_num_value_heads,
            "ssm.inner_size": config.linear_num_value_heads * config.linear_value_head_dim,
            "rope.dimension_count": config.head_dim // 4,
        }
    if config.model_type == "gemma4_text":
        layers = [config.per_layer_config[index] for index in range(config.num_hidden_layers)]
        doubled = [config.use_double_wide_mlp and mode == "reuse" for mode in config.kv_sharing_modes]
        keys |= {
            "attention.sliding_window_pattern": [kind == "sliding_attention" for kind in config.layer_types],
            "attention.head_count_kv": [layer.num_key_value_heads for layer in layers],
            "attention.key_length_swa": layers[0].head_dim,
            "attention.shared_kv_layers": config.num_kv_shared_layers,
            "embedding_length_per_layer_input": config.hidden_size_per_layer_input,
            "feed_forward_length": [config.intermediate_size * (1 + wide) for wide in doubled],
            "final_logit_softcapping": config.final_logit_softcapping,
        }
    return keys


def _experts(layer, attribute, weight, own):
    """Views, so that what is written to them reaches the model."""
    is_bias = attribute.endswith("bias")
    if own == "gpt-oss" and not is_bias:
        weight = weight.mT
    parts = {"down": weight} if attribute.startswith("down") else {"gate_up": weight}
    if "gate_up" in parts and own != "gemma4":
        halves = (weight[:, ::2], weight[:, 1::2]) if own == "gpt-oss" else weight.chunk(2, dim=1)
        parts = dict(zip(("gate", "up"), halves, strict=True))
    for part, view in parts.items():
        yield f"blk.{layer}.ffn_{part}_exps.{'bias' if is_bias else 'weight'}", view, None if is_bias else view.copy_


def _order(name, weight, config, own):
    """An axis, and for each place on it in the file, the model's."""
    if own in _PAIRED and (".q_proj" in name or ".k_proj" in name):
        return 0, torch.arange(len(weight)).view(-1, 2, config.head_dim // 2).transpose(1, 2).flatten()
    if "linear_attn" not in name or "norm" in name:
        return 0, torch.arange(len(weight))
    axis = int("out_proj" in name)
    heads = config.linear_num_value_heads
    head_size = 1 if weight.shape[axis] == heads else config.linear_value_head_dim
    order = torch.arange(weight.shape[axis])
    values = order[-heads * head_size :]
    values.copy_(values.clone().view(config.linear_num_key_heads, -1, head_size).transpose(0, 1).flatten())
    return axis, order


def stored_weights(model, own):
    """Each with its name, and for one that is quantised, a function that gives the model its new values."""
    config = model.config
    number = next(number for number, name in gguf.MODEL_ARCH_NAMES.items() if name == own)
    names = gguf.get_tensor_name_map(number, config.num_hidden_layers)
    if own == "gemma4":
        yield "rope_freqs.weight", torch.tensor([1.0] * 8 + [1e30] * 24), None
    for name, weight in model.state_dict().items():
        layer, attribute = [*name.split("."), ""][2], name.rpartition(".")[2]
        if ".experts." in name:
            yield from _experts(layer, attribute, weight, own)
        elif name != "lm_head.weight" or not config.tie_word_embeddings:
            stored = names.get_name(name, try_suffixes=(".weight", ".bias"))
            stored = f"blk.{layer}.{_LOOSE[attribute]}" if attribute in _LOOSE else stored
            axis, order = _order(name, weight, config, own)
            values = weight.index_select(axis, order)
            if attribute == "A_log":
                values = -values.exp()
            elif own in _ADDED_TO_NORMS and "norm" in name and "linear_attn" not in name:
                values = values + 1
            is_quantised = weight.ndim == 2 and not any(part in stored for part in _KEPT_AS_FLOATS)
            values = values[:, 0] if "conv1d" in name else values
            yield stored, values, partial(weight.index_copy_, axis, order) if is_quantised else None
