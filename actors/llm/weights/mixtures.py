"""How each family's experts map onto `Experts`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from tandem.actors.llm.weights.decoder import Activation, Experts, FeedForward, Mixture, Norm, Router
from tandem.actors.llm.weights.gguf.modules import GgufExperts
from tandem.actors.llm.weights.linears import linear_of

ReadNorm = Callable[[Any], Norm]


def experts_of(layer: Any, norm: ReadNorm, activation: Activation) -> Experts | None:
    if getattr(layer, "enable_moe_block", False):
        return Experts(partial(_gemma_forward, layer), partial(_gemma_mixture, layer, norm, activation))
    if not hasattr(getattr(layer, "mlp", None), "experts"):
        return None
    mixture = _gpt_oss_mixture if hasattr(layer.mlp, "router") else partial(_qwen_mixture, activation=activation)
    return Experts(partial(_qwen_forward, layer.post_attention_layernorm, layer.mlp), partial(mixture, layer, norm))


def _floats(values: Tensor) -> Tensor:
    return values.detach().to(torch.float32, copy=True).contiguous()


def _router(norm: Norm, module: Any, chosen: int, *, renormalises: bool = True, scales: Tensor | None = None) -> Router:
    count = len(module.weight)
    bias = getattr(module, "bias", None)
    return Router(
        norm,
        _floats(module.weight),
        bias=torch.zeros(count) if bias is None else _floats(bias),
        expert_scales=torch.ones(count) if scales is None else _floats(scales),
        chosen=chosen,
        renormalises=renormalises,
    )


def _stacked(experts: Any) -> tuple[list[nn.Module], nn.Module]:
    if isinstance(experts, GgufExperts):
        return list(experts.gate_up), experts.down
    if not hasattr(experts, "gate_up_proj_bias"):
        return [linear_of(experts.gate_up_proj.flatten(0, 1))], linear_of(experts.down_proj.flatten(0, 1))
    # gpt-oss has its outputs last, and those of the gate and of the other half take turns.
    weight, bias = experts.gate_up_proj, experts.gate_up_proj_bias
    halves = [linear_of(weight[..., half::2].mT.flatten(0, 1), bias[:, half::2].flatten()) for half in (0, 1)]
    return list(halves), linear_of(experts.down_proj.mT.flatten(0, 1), experts.down_proj_bias.flatten())


def _dense(norm: Norm, mlp: Any, activation: Activation, output_norm: Norm | None = None) -> FeedForward:
    return FeedForward(norm, [mlp.gate_proj, mlp.up_proj], mlp.down_proj, activation, output_norm)


def _qwen_mixture(layer: Any, read_norm: ReadNorm, activation: Activation) -> Mixture:
    mlp = layer.mlp
    norm = read_norm(layer.post_attention_layernorm)
    router = _router(norm, mlp.gate, mlp.gate.top_k, renormalises=getattr(mlp.gate, "norm_topk_prob", True))
    stacked = FeedForward(norm, *_stacked(mlp.experts), activation, None)
    if not hasattr(mlp, "shared_expert"):
        return Mixture(router, stacked)
    shared = _dense(norm, mlp.shared_expert, activation)
    return Mixture(router, stacked, shared=shared, shared_gate=_floats(mlp.shared_expert_gate.weight[0]))


def _gpt_oss_mixture(layer: Any, read_norm: ReadNorm) -> Mixture:
    mlp = layer.mlp
    norm = read_norm(layer.post_attention_layernorm)
    stacked = FeedForward(norm, *_stacked(mlp.experts), "clamped_swish", None)
    return Mixture(_router(norm, mlp.router, mlp.router.top_k), stacked, limit=layer.self_attn.config.swiglu_limit)


def _gemma_mixture(layer: Any, norm: ReadNorm, activation: Activation) -> Mixture:
    source = layer.router
    routers_norm = Norm(_floats(source.scale) * source.scalar_root_size, source.eps)
    return Mixture(
        _router(routers_norm, source.proj, source.config.top_k_experts, scales=source.per_expert_scale),
        FeedForward(
            norm(layer.pre_feedforward_layernorm_2),
            *_stacked(layer.experts),
            activation,
            norm(layer.post_feedforward_layernorm_2),
        ),
        shared=_dense(
            norm(layer.pre_feedforward_layernorm), layer.mlp, activation, norm(layer.post_feedforward_layernorm_1)
        ),
        output_norm=norm(layer.post_feedforward_layernorm),
    )


def _qwen_forward(norm: Any, mlp: Any, x: Tensor) -> Tensor:
    output: Tensor = mlp(norm(x[None].to(norm.weight.dtype)))
    return output[0].to(x.dtype)


def _gemma_forward(layer: Any, x: Tensor) -> Tensor:
    """A dense MLP and the experts side by side, each between norms of its own."""
    rows = x.to(layer.pre_feedforward_layernorm.weight.dtype)
    dense = layer.post_feedforward_layernorm_1(layer.mlp(layer.pre_feedforward_layernorm(rows)))
    _, weights, chosen = layer.router(rows)
    sparse = layer.experts(layer.pre_feedforward_layernorm_2(rows), chosen, weights)
    output: Tensor = layer.post_feedforward_layernorm(dense + layer.post_feedforward_layernorm_2(sparse))
    return output.to(x.dtype)
