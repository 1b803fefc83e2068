"""llama.cpp's architectures, and the transformers configuration that each one's metadata stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from transformers import AutoConfig

from tandem.actors.chat.request import Json
from tandem.actors.gguf_names import is_own_architecture
from tandem.actors.llm.weights.gguf.file import GgufFile

_NOT_TURNED = 1e9
_SMALL_GEMMA_4_SIZES = (1536, 2560)  # these read an image's tokens in order, and no key says so
_YARN_KEYS = {
    "beta_fast": "beta_fast",
    "beta_slow": "beta_slow",
    "attention_factor": "attn_factor",
    "truncate": "truncate",
}


def _gemma3(keys: Json, _: GgufFile) -> Json:
    head_size = keys["attention.key_length"]
    if keys["block_count"] == 62:  # the 27B model scales its scores otherwise, and no key says so
        head_size = keys["embedding_length"] // keys["attention.head_count"]
    sliding = {"rope_type": "default", "rope_theta": keys.get("rope.freq_base_swa", 10_000.0)}
    return {
        "sliding_window": keys["attention.sliding_window"],
        "query_pre_attn_scalar": head_size,
        "rope_parameters": {"full_attention": _rope(keys), "sliding_attention": sliding},
        "final_logit_softcapping": keys.get("final_logit_softcapping"),
    }


def _experts(keys: Json) -> Json:
    return {
        "num_experts": keys["expert_count"],
        "num_experts_per_tok": keys["expert_used_count"],
        "moe_intermediate_size": keys["expert_feed_forward_length"],
    }


def _gemma4(keys: Json, file: GgufFile) -> Json:
    slides = keys["attention.sliding_window_pattern"]
    first_full = slides.index(False)
    kv_heads = _by_layer(keys["attention.head_count_kv"], len(slides))
    mlp_sizes = _by_layer(keys["feed_forward_length"], len(slides))
    # The channels that are not turned have an enormous divisor.
    turned = float((file.tensors["rope_freqs.weight"].floats() < _NOT_TURNED).float().mean())
    fields = {
        "layer_types": ["sliding_attention" if does else "full_attention" for does in slides],
        "sliding_window": keys["attention.sliding_window"],
        "head_dim": keys["attention.key_length_swa"],
        "global_head_dim": keys["attention.key_length"],
        "num_key_value_heads": kv_heads[0],
        "num_global_key_value_heads": kv_heads[first_full],
        "attention_k_eq_v": f"blk.{first_full}.attn_v.weight" not in file.tensors,
        "num_kv_shared_layers": keys.get("attention.shared_kv_layers", 0),
        "intermediate_size": mlp_sizes[0],
        "use_double_wide_mlp": mlp_sizes[-1] != mlp_sizes[0],
        "hidden_size_per_layer_input": keys.get("embedding_length_per_layer_input", 0),
        "final_logit_softcapping": keys.get("final_logit_softcapping"),
        "use_bidirectional_attention": None if keys["embedding_length"] in _SMALL_GEMMA_4_SIZES else "vision",
        "rope_parameters": {
            "full_attention": _rope(keys) | {"rope_type": "proportional", "partial_rotary_factor": turned},
            "sliding_attention": {"rope_type": "default", "rope_theta": keys.get("rope.freq_base_swa", 10_000.0)},
        },
    }
    if fields["hidden_size_per_layer_input"]:
        fields["vocab_size_per_layer_input"] = file.tensors["per_layer_token_embd.weight"].shape[0]
    if keys.get("expert_count"):
        fields |= _experts(keys) | {"enable_moe_block": True, "top_k_experts": keys["expert_used_count"]}
    return fields


def _gpt_oss(keys: Json, file: GgufFile) -> Json:
    return {
        "num_local_experts": keys["expert_count"],
        "num_experts_per_tok": keys["expert_used_count"],
        "intermediate_size": file.tensors["blk.0.ffn_down_exps.weight"].shape[2],
        "sliding_window": keys["attention.sliding_window"],
        "rope_parameters": {"truncate": False} | _rope(keys),
        "attention_bias": True,
    }


def _qwen35(keys: Json, file: GgufFile) -> Json:
    layers = range(_layer_count(keys))
    value_heads = keys["ssm.time_step_rank"]
    rope = _rope(keys) | {"partial_rotary_factor": keys["rope.dimension_count"] / keys["attention.key_length"]}
    if sections := keys.get("rope.dimension_sections"):
        rope |= {"mrope_section": list(sections[:3]), "mrope_interleaved": True}
    fields = {
        "layer_types": [
            "linear_attention" if f"blk.{layer}.ssm_a" in file.tensors else "full_attention" for layer in layers
        ],
        "linear_conv_kernel_dim": keys["ssm.conv_kernel"],
        "linear_key_head_dim": keys["ssm.state_size"],
        "linear_num_key_heads": keys["ssm.group_count"],
        "linear_num_value_heads": value_heads,
        "linear_value_head_dim": keys["ssm.inner_size"] // value_heads,
        "rope_parameters": rope,
    }
    if keys.get("expert_count"):
        fields |= _experts(keys) | {"shared_expert_intermediate_size": keys["expert_shared_feed_forward_length"]}
    return fields


def _granite(keys: Json, _: GgufFile) -> Json:
    fields = {
        "embedding_multiplier": keys["embedding_scale"],
        "residual_multiplier": keys["residual_scale"],
        "attention_multiplier": keys["attention.scale"],
        "logits_scaling": keys["logit_scale"],
    }
    if not keys.get("rope.scaling.finetuned", True):
        raise ValueError("it has no rotary embedding")
    return fields


def _mistral3(keys: Json, _: GgufFile) -> Json:
    rope = _rope(keys) | {"llama_4_scaling_beta": keys.get("attention.temperature_scale", 0.0)}
    if "rope.scaling.yarn_log_multiplier" in keys:
        rope |= {"mscale": 1.0, "mscale_all_dim": keys["rope.scaling.yarn_log_multiplier"]}
    return {"rope_parameters": rope, "sliding_window": None}


def _phi3(keys: Json, file: GgufFile) -> Json:
    head_size = keys["embedding_length"] // keys["attention.head_count"]
    original = keys.get("rope.scaling.original_context_length", keys["context_length"])
    rope = _rope(keys) | {"partial_rotary_factor": keys["rope.dimension_count"] / head_size}
    if "rope_factors_long.weight" in file.tensors:
        rope |= {"rope_type": "longrope", "original_max_position_embeddings": original}
        for length in ("long", "short"):
            rope[f"{length}_factor"] = file.tensors[f"rope_factors_{length}.weight"].floats().tolist()
    return {
        "rope_parameters": rope,
        "original_max_position_embeddings": original,
        "sliding_window": keys.get("attention.sliding_window") or None,
    }


@dataclass(frozen=True, slots=True)
class Architecture:
    model_type: str
    pairs_rotary_rows: bool = False
    own_fields: Callable[[Json, GgufFile], Json] = lambda keys, file: {}


ARCHITECTURES = {
    "gemma3": Architecture("gemma3_text", own_fields=_gemma3),
    "gemma4": Architecture("gemma4_text", own_fields=_gemma4),
    "gpt-oss": Architecture("gpt_oss", own_fields=_gpt_oss),
    "granite": Architecture("granite", pairs_rotary_rows=True, own_fields=_granite),
    "llama": Architecture("llama", pairs_rotary_rows=True),
    "mistral3": Architecture("ministral3", pairs_rotary_rows=True, own_fields=_mistral3),
    "phi3": Architecture("phi3", own_fields=_phi3),
    "qwen2": Architecture("qwen2"),
    "qwen3": Architecture("qwen3"),
    "qwen35": Architecture("qwen3_5_text", own_fields=_qwen35),
    "qwen35moe": Architecture("qwen3_5_moe_text", own_fields=_qwen35),
    "qwen3moe": Architecture("qwen3_moe", own_fields=lambda keys, _: _experts(keys) | {"norm_topk_prob": True}),
    "smollm3": Architecture("smollm3", pairs_rotary_rows=True),
}


def _rope(keys: Json) -> Json:
    rope = {"rope_type": "default", "rope_theta": keys.get("rope.freq_base", 10_000.0)}
    if keys.get("rope.scaling.type") in ("linear", "yarn"):
        rope |= {"rope_type": keys["rope.scaling.type"], "factor": keys["rope.scaling.factor"]}
    if rope["rope_type"] == "yarn":
        rope["original_max_position_embeddings"] = keys["rope.scaling.original_context_length"]
        for field, key in _YARN_KEYS.items():
            if f"rope.scaling.yarn_{key}" in keys:
                rope[field] = keys[f"rope.scaling.yarn_{key}"]
    return rope


def _by_layer(value: Any, layer_count: int) -> list[int]:
    """A key may have one value for all layers, or one for each."""
    return [int(value)] * layer_count if isinstance(value, int) else list(map(int, value))


def _layer_count(keys: Json) -> int:
    """Without those that only draft further tokens."""
    return int(keys["block_count"] - keys.get("nextn_predict_layers", 0))


def config_of(file: GgufFile) -> Any:
    """Raises KeyError for a key or a tensor that is missing."""
    name = file.metadata["general.architecture"]
    keys = {key.removeprefix(f"{name}."): value for key, value in file.metadata.items()}
    if not is_own_architecture(file.metadata):
        raise ValueError("it has experts")
    layers = _layer_count(keys)
    if f"blk.{layers - 1}.attn_norm.weight" not in file.tensors:
        raise ValueError(f"it does not have its {layers} layers")
    heads = max(_by_layer(keys["attention.head_count"], 1))
    fields = {
        "vocab_size": file.tensors["token_embd.weight"].shape[0],
        "hidden_size": keys["embedding_length"],
        "intermediate_size": max(_by_layer(keys.get("feed_forward_length", 0), 1)),
        "num_hidden_layers": layers,
        "num_attention_heads": heads,
        "num_key_value_heads": max(_by_layer(keys.get("attention.head_count_kv", heads), 1)),
        "head_dim": keys.get("attention.key_length", keys["embedding_length"] // heads),
        "max_position_embeddings": keys["context_length"],
        "rms_norm_eps": keys["attention.layer_norm_rms_epsilon"],
        "rope_parameters": _rope(keys),
        "attention_bias": "blk.0.attn_q.bias" in file.tensors or "blk.0.attn_qkv.bias" in file.tensors,
        "mlp_bias": "blk.0.ffn_up.bias" in file.tensors,
        "tie_word_embeddings": "output.weight" not in file.tensors,
        "bos_token_id": keys.get("tokenizer.ggml.bos_token_id"),
        "eos_token_id": keys.get("tokenizer.ggml.eos_token_id"),
        "pad_token_id": None,
    }
    architecture = ARCHITECTURES[name]
    return AutoConfig.for_model(architecture.model_type, **fields | architecture.own_fields(keys, file))
