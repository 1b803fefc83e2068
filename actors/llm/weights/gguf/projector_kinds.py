"""llama.cpp's vision projectors, and the model and the processor of transformers' that each one stands for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from tandem.actors.chat.request import Json
from tandem.actors.llm.weights.gguf.file import GgufTensor

Tensors = Mapping[str, GgufTensor]


@dataclass(frozen=True, slots=True)
class Eyes:
    model_type: str
    config: Json
    tokens: dict[str, str]  # by the names under which the processor asks the tokenizer for them
    image_processor: str
    image_options: Json
    options: Json = field(default_factory=dict)  # of the processor


def _tower(keys: Json) -> Json:
    return {
        "hidden_size": keys["embedding_length"],
        "intermediate_size": keys["feed_forward_length"],
        "num_hidden_layers": keys["block_count"],
        "num_attention_heads": keys["attention.head_count"],
        "patch_size": keys["patch_size"],
    }


def _siglip(keys: Json) -> Json:
    return _tower(keys) | {"image_size": keys["image_size"], "layer_norm_eps": keys["attention.layer_norm_epsilon"]}


def _colours(keys: Json) -> Json:
    return {"image_mean": keys["image_mean"], "image_std": keys["image_std"]}


def _token_count(keys: Json, scale: int) -> int:
    return int(keys["image_size"] // keys["patch_size"] // scale) ** 2


def _idefics3(keys: Json, _: Tensors, text_type: str) -> Eyes:
    scale, side = keys["projector.scale_factor"], keys["image_size"]
    sizes = {"size": {"longest_edge": keys.get("preproc_image_size", side)}, "max_image_size": {"longest_edge": side}}
    config = {"vision_config": _siglip(keys), "scale_factor": scale}
    options = {"image_seq_len": _token_count(keys, scale)}
    return Eyes("idefics3", config, {"image_token": "<image>"}, "Idefics3", _colours(keys) | sizes, options)


def _gemma3(keys: Json, _: Tensors, text_type: str) -> Eyes:
    count = _token_count(keys, keys.get("projector.scale_factor", 4))
    config = {"vision_config": _siglip(keys) | {"vision_use_head": False}, "mm_tokens_per_image": count}
    tokens = {"image_token": "<image_soft_token>", "boi_token": "<start_of_image>", "eoi_token": "<end_of_image>"}
    size = {"size": {"height": keys["image_size"], "width": keys["image_size"]}}
    return Eyes("gemma3", config, tokens, "Gemma3", _colours(keys) | size, {"image_seq_length": count})


def _gemma4(keys: Json, tensors: Tensors, text_type: str) -> Eyes:
    heads, head_size = keys["attention.head_count"], tensors["v.blk.0.attn_q_norm.weight"].shape[0]
    tower = _tower(keys) | {
        "head_dim": head_size,
        "num_key_value_heads": heads,
        "position_embedding_size": tensors["v.position_embd.weight"].shape[1],
        "use_clipped_linears": "v.blk.0.attn_q.input_max" in tensors,
        "standardize": "v.std_bias" in tensors,
    }
    tokens = {"image_token": "<|image|>", "boi_token": "<|image>", "eoi_token": "<image|>"}
    tokens |= {"audio_token": "<|audio|>", "boa_token": "<|audio>", "eoa_token": "<audio|>"}
    return Eyes("gemma4", {"vision_config": tower}, tokens, "Gemma4", {"patch_size": keys["patch_size"]})


def _qwen(keys: Json, tensors: Tensors, text_type: str) -> Eyes:
    merged = keys.get("spatial_merge_size", 2)
    tower = {
        "depth": keys["block_count"],
        "hidden_size": keys["embedding_length"],
        "intermediate_size": keys["feed_forward_length"],
        "num_heads": keys["attention.head_count"],
        "patch_size": keys["patch_size"],
        "spatial_merge_size": merged,
        "out_hidden_size": keys["projection_dim"],
        "num_position_embeddings": tensors["v.position_embd.weight"].shape[0],
    }
    pixels = (keys["patch_size"] * merged) ** 2  # of a token
    size = {"shortest_edge": 64 * pixels, "longest_edge": 4096 * pixels}
    options = _colours(keys) | {"patch_size": keys["patch_size"], "merge_size": merged, "size": size}
    model_type = text_type.removesuffix("_text")
    return Eyes(model_type, {"vision_config": tower}, {"image_token": "<|image_pad|>"}, "Qwen2VL", options)


KINDS: dict[str, Callable[[Json, Tensors, str], Eyes]] = {
    "gemma3": _gemma3,
    "gemma4v": _gemma4,
    "idefics3": _idefics3,
    "qwen3vl_merger": _qwen,
}
