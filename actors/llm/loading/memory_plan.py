"""How much memory a model will take, and so how long its context and how large its cache can be."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from tandem.actors.errors import StartupError
from tandem.actors.llm.cache.disk_folder import MAX_QUEUED_BYTES
from tandem.actors.llm.runners.choice import GGUF, RunnerChoice
from tandem.actors.llm.runners.graphs import GRAPH_BYTES
from tandem.actors.llm.runners.kv_states import token_bytes as kv_token_bytes
from tandem.actors.llm.runners.page_tables import MAX_GATHERED_TOKENS
from tandem.actors.llm.runners.paged import SPARE_TOKENS
from tandem.actors.llm.runners.rotary import long_rope_switch
from tandem.actors.llm.weights.families import describe, expert_size
from tandem.actors.llm.weights.safetensors import Weights
from tandem.actors.settings import GIB, Settings

_WORKING_BYTES = GIB * 3 // 4  # the interpreter, torch and one step's activations
_DEFAULT_CONTEXTS_CACHED = 4
_MIN_DEFAULT_CONTEXT = 2048
_USEFUL_CONTEXT = 16_384  # an agent needs it, so it may take more than that share
_MIN_CONTEXT = 256
_RECURRENT_STATES = 4  # a chat's own, and its snapshots
# These are computed on as they are stored only by a GPU of this generation. Elsewhere they are widened to bf16.
_MIN_CUDA_CAPABILITY = {"fp8": (8, 9), "mxfp4": (9, 0)}
_PACKED_BITS = {"int8": 8, "int4": 5}  # with the scales
_STORED_BITS = {"fp8": 8, "mxfp4": 4}


@dataclass(frozen=True, slots=True)
class MemoryPlan:
    weight_bytes: int
    cache_bytes: int  # one whole context always fits
    context_tokens: int
    token_bytes: int
    graph_bytes: int = 0
    paging_bytes: int = 0

    @property
    def claim_bytes(self) -> int:
        return self._fixed_bytes + self.cache_bytes

    def bytes_at(self, context_tokens: int) -> int:
        """With a cache for just one chat of this length."""
        return self._fixed_bytes + self.token_bytes * context_tokens

    @property
    def _fixed_bytes(self) -> int:
        return self.weight_bytes + self.graph_bytes + self.paging_bytes + _WORKING_BYTES


def plan_memory(weights: Weights, choice: RunnerChoice, settings: Settings, free_bytes: int) -> MemoryPlan:
    weight_bytes = _weight_bytes(weights, choice)
    if weights.projector:
        weight_bytes += weights.projector.parameters * choice.float_dtype.itemsize
    token_bytes = _token_bytes(weights, choice)
    limit = trained_context(weights.config, choice)
    context = settings.context or limit
    if context > limit:
        raise StartupError(f"{weights.name} reads at most {limit} tokens; lower --context.")
    graph_bytes = GRAPH_BYTES if choice.has_graphs(weights.skeleton) else 0
    paging_bytes = _paging_bytes(weights, choice, settings, context) if choice.is_paged else 0
    if settings.cache_gib:
        budget = int(settings.cache_gib * GIB)
    else:
        spare = free_bytes - weight_bytes - graph_bytes - paging_bytes - _WORKING_BYTES
        useful = min(token_bytes * min(context, _USEFUL_CONTEXT), spare - int(settings.memory_floor_gib * GIB))
        share = max(useful, int(spare * settings.cache_share))
        floor = token_bytes * (settings.context or min(context, _MIN_DEFAULT_CONTEXT))
        ceiling = token_bytes * max(context * _DEFAULT_CONTEXTS_CACHED, 8192)
        budget = max(floor, min(ceiling, share))
    if budget < token_bytes * (settings.context or min(context, _MIN_CONTEXT)):
        need = token_bytes * context / GIB
        raise StartupError(f"{context} tokens need {need:.2f} GiB of cache; raise --cache-gib or lower --context.")
    context = min(context, budget // token_bytes)
    if choice.kind != "generic" and not settings.cache_gib:
        budget += _RECURRENT_STATES * describe(weights.skeleton).recurrent_bytes
    return MemoryPlan(weight_bytes, budget, context, token_bytes, graph_bytes, paging_bytes)


def trained_context(model_config: Any, choice: RunnerChoice) -> int:
    config = model_config.get_text_config()
    length = int(getattr(config, "max_position_embeddings", None) or 8192)
    if choice.kind == "generic" and (switch := long_rope_switch(config)):
        return switch  # transformers' forward would read the first chunks of a longer prompt at the wrong frequencies
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "yarn" and rope.get("factor"):
        original = rope.get("original_max_position_embeddings") or length
        return max(length, int(original * rope["factor"]))
    return length


def _weight_bytes(weights: Weights, choice: RunnerChoice) -> int:
    model = weights.skeleton
    total = sum(parameter.numel() for parameter in model.parameters())
    if choice.keeps_quantisation:
        embeddings = sum(module.weight.numel() for module in model.modules() if isinstance(module, nn.Embedding))
        return int(2 * embeddings + (total - embeddings) * _quantised_bits(weights, choice) / 8)
    if not choice.is_integer:
        return int(total * choice.weight_dtype.itemsize)
    if choice.precision == GGUF and (choice.kind == "native" or not expert_size(weights.config)):
        return weights.packed_bytes
    # Embeddings are looked up and transformers joins experts in memory as it reads them, so both count in bf16.
    body = model.get_decoder()
    linear = sum(module.weight.numel() for module in body.modules() if isinstance(module, nn.Linear))
    head = model.get_output_embeddings().weight
    text = sum(parameter.numel() for parameter in body.parameters())
    vision = total - text
    if head is not model.get_input_embeddings().weight:
        vision -= head.numel()
    packed = linear * _PACKED_BITS[choice.precision] / 8
    return int(packed + head.numel() + 2 * (text - linear) + vision * choice.float_dtype.itemsize)


def _paging_bytes(weights: Weights, choice: RunnerChoice, settings: Settings, context: int) -> int:
    """The pool's spare pages, one layer's gathered keys and values, and the chunks that wait for the disk."""
    shapes = describe(weights.skeleton).cache_shapes
    spare = SPARE_TOKENS * kv_token_bytes(shapes, choice.cache_dtype)
    gathered = max(context, MAX_GATHERED_TOKENS) * max(kv_token_bytes([one], choice.cache_dtype) for one in shapes)
    return spare + gathered + (MAX_QUEUED_BYTES if settings.disk_cache_gib else 0)


def _quantised_bits(weights: Weights, choice: RunnerChoice) -> float:
    needed = _MIN_CUDA_CAPABILITY.get(choice.precision)
    if needed and (choice.device.type != "cuda" or torch.cuda.get_device_capability(choice.device) < needed):
        return 16
    stored = weights.quantisation
    bits = stored.get("bits") or _STORED_BITS.get(choice.precision)
    if stored.get("load_in_4bit"):
        bits = 4
    if stored.get("load_in_8bit"):
        bits = 8
    return float(bits + 0.5) if bits else 16  # half a bit for the scales; an unknown method may widen


def _token_bytes(weights: Weights, choice: RunnerChoice) -> int:
    if choice.kind != "generic":
        return kv_token_bytes(describe(weights.skeleton).cache_shapes, choice.cache_dtype)
    config = weights.config.get_text_config()
    kinds = getattr(config, "layer_types", None) or ["full_attention"] * config.num_hidden_layers
    values = 0
    for index, kind in enumerate(kinds):
        layer = config.per_layer_config[index]
        if kind not in ("linear_attention", "conv", "mamba") and hasattr(layer, "num_attention_heads"):
            heads = getattr(layer, "num_key_value_heads", None) or layer.num_attention_heads
            head_size = getattr(layer, "head_dim", None) or layer.hidden_size // layer.num_attention_heads
            values += 2 * heads * head_size
    return (values or int(config.hidden_size)) * choice.cache_dtype.itemsize
