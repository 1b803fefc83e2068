"""llama.cpp's architectures, and the transformers configuration that each one's metadata stands for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from transformers import AutoConfig

from tandem.actors.chat.request import Json
from tandem.actors.llm.weights.gguf.file import GgufFile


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
    "granite": Architecture("granite", pairs_rotary_rows=True, own_fields=_granite),
    "llama": Architecture("llama", pairs_rotary_rows=True),
    "mistral3": Architecture("ministral3", pairs_rotary_rows=True, own_fields=_mistral3),
    "phi3": Architecture("phi3", own_fields=_phi3),
    "qwen2": Architecture("qwen2"),
    "qwen3": Architecture("qwen3"),
    "smollm3": Architecture("smollm3", pairs_rotary_rows=True),
}


def _rope(keys: Json) -> Json:
    rope = {"rope_type": "default", "rope_theta": keys.get("rope.freq_base", 10_000.0)}
    if keys.get("rope.scaling.type") in ("linear", "yarn"):
        rope |= {"rope_type": keys["rope.scaling.type"], "factor": keys["rope.scaling.factor"]}
    if rope["rope_type"] == "yarn":
        rope["original_max_position_embeddings"] = keys["rope.scaling.original_context_length"]
        for name in ("beta_fast", "beta_slow"):
            if f"rope.scaling.yarn_{name}" in keys:
                rope[name] = keys[f"rope.scaling.yarn_{name}"]
    return rope


def config_of(file: GgufFile) -> Any:
    """Raises KeyError for a key or a tensor that is missing."""
    name = file.metadata["general.architecture"]
    keys = {key.removeprefix(f"{name}."): value for key, value in file.metadata.items()}
    if keys.get("expert_count"):
        raise ValueError("it has experts")
    if f"blk.{keys['block_count'] - 1}.attn_norm.weight" not in file.tensors:
        raise ValueError(f"it does not have its {keys['block_count']} layers")
    heads = keys["attention.head_count"]
    fields = {
        "vocab_size": file.tensors["token_embd.weight"].shape[0],
        "hidden_size": keys["embedding_length"],
        "intermediate_size": keys["feed_forward_length"],
        "num_hidden_layers": keys["block_count"],
        "num_attention_heads": heads,
        "num_key_value_heads": keys.get("attention.head_count_kv", heads),
        "head_dim": keys.get("attention.key_length", keys["embedding_length"] // heads),
        "max_position_embeddings": keys["context_length"],
        "rms_norm_eps": keys["attention.layer_norm_rms_epsilon"],
        "rope_parameters": _rope(keys),
        "attention_bias": "blk.0.attn_q.bias" in file.tensors,
        "mlp_bias": "blk.0.ffn_up.bias" in file.tensors,
        "tie_word_embeddings": "output.weight" not in file.tensors,
        "bos_token_id": keys.get("tokenizer.ggml.bos_token_id"),
        "eos_token_id": keys.get("tokenizer.ggml.eos_token_id"),
        "pad_token_id": None,
    }
    architecture = ARCHITECTURES[name]
    return AutoConfig.for_model(architecture.model_type, **fields | architecture.own_fields(keys, file))
