"""The families that have a fast path, and how transformers' modules of each map onto a `Decoder`."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from tandem.actors.llm.weights.decoder import (
    Activation,
    Attention,
    CacheShape,
    Decoder,
    Experts,
    FeedForward,
    Layer,
    LayerEmbeddings,
    LayerInput,
    Norm,
    Recurrence,
)
from tandem.actors.llm.weights.linears import half_of_each_head
from tandem.actors.llm.weights.mixtures import experts_of


@dataclass(frozen=True, slots=True)
class Family:
    """How it departs from Llama, where its modules do not show that themselves."""

    norm_offset: float = 0.0  # added to a norm's weights
    sandwich_norms: bool = False  # each block is normed on its way out too
    gated_attention: bool = False  # the second half of each query head gates that head's output
    window_in_config: bool = False  # all layers slide
    native_only: bool = False  # torch's attention has no sinks
    half_angles: bool = False  # its rotary module gives each angle once


_QWEN3_5 = Family(norm_offset=1.0, gated_attention=True)

# By the `model_type` of the text decoder, so a model that also sees is found by its language model.
FAMILIES = {
    "gemma3_text": Family(norm_offset=1.0, sandwich_norms=True),
    "gemma4_text": Family(sandwich_norms=True),
    "gpt_oss": Family(native_only=True, half_angles=True),
    "granite": Family(),
    "granitemoehybrid": Family(),
    "llama": Family(),
    "ministral": Family(),
    "ministral3": Family(window_in_config=True),
    "mistral": Family(window_in_config=True),
    "phi3": Family(window_in_config=True),
    "qwen2": Family(),
    "qwen3": Family(),
    "qwen3_5_moe_text": _QWEN3_5,
    "qwen3_5_text": _QWEN3_5,
    "qwen3_moe": Family(),
    "qwen3_vl_moe_text": Family(),
    "qwen3_vl_text": Family(),
    "smollm3": Family(),
}

_ACTIVATIONS: dict[str, Activation] = {"silu": "silu", "gelu_pytorch_tanh": "gelu_tanh"}


def _activation(config: Any) -> Activation | None:
    return _ACTIVATIONS.get(getattr(config, "hidden_activation", None) or config.hidden_act)


def _is_dense_granite(config: Any) -> bool:
    return not config.num_local_experts and "linear_attention" not in config.layers_block_type


def family_of(model_config: Any) -> Family | None:
    """None for a model that needs the generic runner."""
    config = model_config.get_text_config()
    family = FAMILIES.get(config.model_type)
    if family is None or _activation(config) is None:
        return None
    if getattr(config, "attn_logit_softcapping", None):
        return None
    if config.model_type == "granitemoehybrid" and not _is_dense_granite(config):
        return None
    if family.gated_attention and hasattr(model_config, "quantization_config"):
        return None  # a quantised projection cannot be parted into its queries and its gate
    return family


def has_fast_path(config: Any) -> bool:
    return family_of(config) is not None


def expert_size(model_config: Any) -> int:
    """0 for a dense model."""
    config = model_config.get_text_config()
    if not (getattr(config, "num_experts", 0) and getattr(config, "enable_moe_block", True)):
        return 0
    return int(getattr(config, "moe_intermediate_size", None) or config.intermediate_size)


def window_of(attention: Any, config: Any) -> int | None:
    holder = config if FAMILIES[config.model_type].window_in_config else attention
    return getattr(holder, "sliding_window", None)


def describe(model: Any) -> Decoder:
    config = model.config.get_text_config()
    body = model.get_decoder()
    reader = _LayerReader(config)
    layer_embeddings = None
    if getattr(config, "hidden_size_per_layer_input", 0):
        norm = reader.norm(body.per_layer_projection_norm)
        layer_embeddings = LayerEmbeddings(body.embed_tokens_per_layer, body.per_layer_model_projection, norm)
    return Decoder(
        config=config,
        embeddings=body.embed_tokens,
        embedding_scale=getattr(config, "embedding_multiplier", 1.0),
        layer_embeddings=layer_embeddings,
        rotary=body.rotary_emb,
        layers=[reader.layer(source, has_rotary=body.rotary_emb is not None) for source in body.layers],
        residual_scale=getattr(config, "residual_multiplier", 1.0),
        norm=reader.norm(body.norm),
        head=model.get_output_embeddings(),
        logit_divisor=getattr(config, "logits_scaling", 1.0),
        logit_cap=getattr(config, "final_logit_softcapping", None),
    )


class _LayerReader:
    """Takes the layers in their order, since one may share the cache of an earlier one."""

    def __init__(self, config: Any) -> None:
        self._config = config
        self._family = FAMILIES[config.model_type]
        self._cache_count = 0
        self._latest_cache: dict[str, int] = {}  # by kind of layer

    def norm(self, source: Any) -> Norm:
        weight = source.weight.detach().float() + self._family.norm_offset
        return Norm(weight, self._config.rms_norm_eps)

    def layer(self, source: Any, *, has_rotary: bool) -> Layer:
        mixer: Attention | Recurrence
        if hasattr(source, "linear_attn"):
            mixer = self._recurrence(source)
        else:
            mixer = self._attention(source, has_rotary)
        layer_input = None
        if hasattr(source, "per_layer_input_gate"):
            norm = self.norm(source.post_per_layer_input_norm)
            layer_input = LayerInput(source.per_layer_input_gate, source.per_layer_projection, norm)
        output_scale = 1.0
        if hasattr(source, "layer_scalar") and not source.layer_scalar.is_meta:
            output_scale = float(source.layer_scalar)
        return Layer(mixer, self._mlp(source), layer_input, output_scale)

    def _optional_norm(self, holder: Any, name: str) -> Norm | None:
        return self.norm(getattr(holder, name)) if hasattr(holder, name) else None

    def _recurrence(self, source: Any) -> Recurrence:
        module = source.linear_attn
        values = module.conv_dim * module.conv_kernel_size + module.value_dim * module.head_k_dim
        return Recurrence(self.norm(source.input_layernorm), module, state_bytes=4 * values)

    def _attention(self, source: Any, has_rotary: bool) -> Attention:
        config = self._config
        attention = source.self_attn
        kind = getattr(attention, "layer_type", None) or ""
        writes_cache = not getattr(attention, "is_kv_shared_layer", False)
        if writes_cache:
            self._latest_cache[kind] = self._cache_count
            self._cache_count += 1
        rotary = None
        if has_rotary and getattr(attention, "use_rope", True):
            rotary = kind if kind in config.rope_parameters else ""
        value_norm = None
        if hasattr(attention, "v_norm"):
            ones = torch.ones(attention.head_dim, device=source.input_layernorm.weight.device)
            value_norm = Norm(ones, config.rms_norm_eps)
        output_norm = None
        if self._family.sandwich_norms:
            output_norm = self.norm(source.post_attention_layernorm)
        return Attention(
            norm=self.norm(source.input_layernorm),
            projections=self._projections(attention, writes_cache),
            out=attention.o_proj,
            heads=config.num_attention_heads,
            shape=CacheShape(config.num_attention_heads // attention.num_key_value_groups, attention.head_dim),
            scale=attention.scaling,
            cache=self._latest_cache[kind],
            writes_cache=writes_cache,
            window=window_of(attention, config),
            rotary=rotary,
            query_norm=self._optional_norm(attention, "q_norm"),
            key_norm=self._optional_norm(attention, "k_norm"),
            value_norm=value_norm,
            output_norm=output_norm,
            gated=self._family.gated_attention,
            sees_whole_images=self._sees_whole_images(kind),
            sinks=attention.sinks.detach().float().clone() if hasattr(attention, "sinks") else None,
        )

    def _projections(self, attention: Any, writes_cache: bool) -> list[nn.Module]:
        if hasattr(attention, "qkv_proj"):
            return [attention.qkv_proj]
        if not writes_cache:
            return [attention.q_proj]
        keys_and_values = [attention.k_proj, attention.v_proj or attention.k_proj]
        if not self._family.gated_attention:
            return [attention.q_proj, *keys_and_values]
        queries, gate = (half_of_each_head(attention.q_proj, attention.head_dim, half) for half in (0, 1))
        return [queries, *keys_and_values, gate]

    def _sees_whole_images(self, kind: str) -> bool:
        if self._config.model_type == "gemma4_text":
            return self._config.use_bidirectional_attention == "vision" and kind == "sliding_attention"
        return bool(self._config.model_type == "gemma3_text")

    def _mlp(self, source: Any) -> FeedForward | Experts:
        activation = _activation(self._config) or "silu"
        if experts := experts_of(source, self.norm, activation):
            return experts
        mlp = getattr(source, "shared_mlp", None) or source.mlp
        if hasattr(mlp, "gate_proj"):
            gate_up, down = [mlp.gate_proj, mlp.up_proj], mlp.down_proj
        elif hasattr(mlp, "gate_up_proj"):
            gate_up, down = [mlp.gate_up_proj], mlp.down_proj
        else:
            gate_up, down = [mlp.input_linear], mlp.output_linear
        if self._family.sandwich_norms:
            output_norm = self.norm(source.post_feedforward_layernorm)
            return FeedForward(self.norm(source.pre_feedforward_layernorm), gate_up, down, activation, output_norm)
        return FeedForward(self.norm(source.post_attention_layernorm), gate_up, down, activation, None)
