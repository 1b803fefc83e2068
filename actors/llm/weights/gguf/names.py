"""Which of a file's tensors each of transformers' weights is."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from tandem.actors.llm.weights.gguf.file import GgufTensor

_OUTSIDE_LAYERS = {
    "lm_head": "output",
    "model.embed_tokens": "token_embd",
    "model.embed_tokens_per_layer": "per_layer_token_embd",
    "model.norm": "output_norm",
    "model.per_layer_model_projection": "per_layer_model_proj",
    "model.per_layer_projection_norm": "per_layer_proj_norm",
}
# A module's names in a file, of which the first that is there counts.
_MODULES = {
    "input_layernorm": "attn_norm",
    "linear_attn.conv1d": "ssm_conv1d",
    "linear_attn.in_proj_a": "ssm_alpha",
    "linear_attn.in_proj_b": "ssm_beta",
    "linear_attn.in_proj_qkv": "attn_qkv",
    "linear_attn.in_proj_z": "attn_gate",
    "linear_attn.norm": "ssm_norm",
    "linear_attn.out_proj": "ssm_out",
    "mlp.down_proj": "ffn_down",
    "mlp.gate": "ffn_gate_inp",
    "mlp.gate_proj": "ffn_gate",
    "mlp.gate_up_proj": "ffn_up",
    "mlp.router": "ffn_gate_inp",
    "mlp.shared_expert.down_proj": "ffn_down_shexp",
    "mlp.shared_expert.gate_proj": "ffn_gate_shexp",
    "mlp.shared_expert.up_proj": "ffn_up_shexp",
    "mlp.shared_expert_gate": "ffn_gate_inp_shexp",
    "mlp.up_proj": "ffn_up",
    "per_layer_input_gate": "inp_gate",
    "per_layer_projection": "proj",
    "post_attention_layernorm": "post_attention_norm ffn_norm",
    "post_feedforward_layernorm": "post_ffw_norm",
    "post_feedforward_layernorm_1": "post_ffw_norm_1",
    "post_feedforward_layernorm_2": "post_ffw_norm_2",
    "post_per_layer_input_norm": "post_norm",
    "pre_feedforward_layernorm": "ffn_norm",
    "pre_feedforward_layernorm_2": "pre_ffw_norm_2",
    "router.proj": "ffn_gate_inp",
    "self_attn.k_norm": "attn_k_norm",
    "self_attn.k_proj": "attn_k",
    "self_attn.o_proj": "attn_output attn_out",
    "self_attn.q_norm": "attn_q_norm",
    "self_attn.q_proj": "attn_q",
    "self_attn.qkv_proj": "attn_qkv",
    "self_attn.v_proj": "attn_v",
}
_LOOSE_WEIGHTS = {
    "layer_scalar": "layer_output_scale.weight",
    "linear_attn.A_log": "ssm_a",
    "linear_attn.dt_bias": "ssm_dt.bias ssm_dt",
    "router.per_expert_scale": "ffn_down_exps.scale ffn_gate_inp.per_expert_scale",
    "router.scale": "ffn_gate_inp.scale",
    "self_attn.sinks": "attn_sinks.weight attn_sinks",
}
# The converter may put the outputs of several modules into one tensor.
_FUSED = {
    "attn_qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "attn_qkv_gate": ("linear_attn.in_proj_qkv", "linear_attn.in_proj_z"),
    "ssm_beta_alpha": ("linear_attn.in_proj_b", "linear_attn.in_proj_a"),
}
_IN_A_LAYER = re.compile(r"model\.layers\.(\d+)\.(.+)")


def stored_names(name: str) -> list[str]:
    in_layer = _IN_A_LAYER.fullmatch(name)
    if in_layer is None:
        module, _, kind = name.rpartition(".")
        return [f"{_OUTSIDE_LAYERS[module]}.{kind}"]
    number, rest = in_layer.groups()
    if rest in _LOOSE_WEIGHTS:
        return [f"blk.{number}.{stored}" for stored in _LOOSE_WEIGHTS[rest].split()]
    module, _, kind = rest.rpartition(".")
    return [f"blk.{number}.{stored}.{kind}" for stored in _MODULES[module].split()]


def find_tensor(name: str, tensors: Mapping[str, GgufTensor], skeleton: Any) -> GgufTensor | None:
    for stored in stored_names(name):
        if stored in tensors:
            return tensors[stored]
    if in_layer := _IN_A_LAYER.fullmatch(name):
        module, _, kind = in_layer[2].rpartition(".")
        layer = skeleton.model.layers[int(in_layer[1])]
        for stored, parts in _FUSED.items():
            if module in parts and (fused := tensors.get(f"blk.{in_layer[1]}.{stored}.{kind}")):
                sizes = [layer.get_submodule(part).out_features for part in parts[: parts.index(module) + 1]]
                return fused.taking(np.arange(sum(sizes[:-1]), min(sum(sizes), fused.shape[0])))
    return None
