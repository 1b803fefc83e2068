"""A model's text decoder in terms that are the same for every family. The fast runners are built from this.

It holds transformers' own modules, which may be on the meta device: then it tells sizes, with no weights loaded.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from torch import Tensor, nn

Activation = Literal["silu", "gelu_tanh", "clamped_swish"]
ACTIVATIONS = get_args(Activation)


@dataclass(frozen=True, slots=True)
class Norm:
    """An RMS norm."""

    weight: Tensor  # float32
    epsilon: float


@dataclass(frozen=True, slots=True)
class CacheShape:
    kv_heads: int
    head_size: int


@dataclass(frozen=True, slots=True)
class Attention:
    norm: Norm
    # Side by side: queries; keys and values if it writes its cache; the gate if it has one.
    projections: list[nn.Module]
    out: nn.Module
    heads: int
    shape: CacheShape
    scale: float
    cache: int  # which of a sequence's caches it reads
    writes_cache: bool  # otherwise it shares an earlier layer's
    window: int | None
    rotary: str | None  # the kind of rotary embedding, if it has one
    query_norm: Norm | None
    key_norm: Norm | None
    value_norm: Norm | None
    output_norm: Norm | None
    gated: bool
    sees_whole_images: bool  # an image's tokens attend to its later ones too
    sinks: Tensor | None  # for each head, the score of a position that has no value


@dataclass(frozen=True, slots=True)
class Recurrence:
    """A gated delta net, whose state cannot be cut back."""

    norm: Norm
    module: Any
    state_bytes: int


@dataclass(frozen=True, slots=True)
class FeedForward:
    norm: Norm
    gate_up: list[nn.Module]
    down: nn.Module
    activation: Activation
    output_norm: Norm | None


@dataclass(frozen=True, slots=True)
class Router:
    """Chooses the experts with the highest scores, and weighs them by a softmax. All its tensors are float32."""

    norm: Norm
    weight: Tensor  # [experts, hidden]
    bias: Tensor
    expert_scales: Tensor
    chosen: int
    renormalises: bool  # the softmax is over the chosen alone


@dataclass(frozen=True, slots=True)
class Mixture:
    router: Router
    stacked: FeedForward  # each of its layers has all experts' outputs, one expert after another
    limit: float = 0.0  # of a clamped activation
    shared: FeedForward | None = None  # for every token, beside the chosen ones
    shared_gate: Tensor | None = None  # [hidden]
    output_norm: Norm | None = None  # of the sum of both


@dataclass(frozen=True, slots=True)
class Experts:
    forward: Callable[[Tensor], Tensor]  # as transformers wrote it: [tokens, hidden] to what is added to it
    mixture: Callable[[], Mixture]  # for the kernels; it may copy weights


@dataclass(frozen=True, slots=True)
class LayerInput:
    """Mixes in the token's embedding for this layer."""

    gate: nn.Module
    projection: nn.Module
    norm: Norm


@dataclass(frozen=True, slots=True)
class Layer:
    mixer: Attention | Recurrence
    mlp: FeedForward | Experts
    layer_input: LayerInput | None
    output_scale: float


@dataclass(frozen=True, slots=True)
class LayerEmbeddings:
    """Gemma 4's small models look up one more embedding for each layer."""

    table: nn.Module
    projection: nn.Module
    norm: Norm


@dataclass(frozen=True, slots=True)
class Decoder:
    config: Any
    embeddings: Any
    embedding_scale: float
    layer_embeddings: LayerEmbeddings | None
    rotary: Any
    layers: list[Layer]
    residual_scale: float
    norm: Norm
    head: nn.Module
    logit_divisor: float
    logit_cap: float | None

    @property
    def attentions(self) -> list[Attention]:
        return [layer.mixer for layer in self.layers if isinstance(layer.mixer, Attention)]

    @property
    def cache_shapes(self) -> list[CacheShape]:
        return [attention.shape for attention in self.attentions if attention.writes_cache]

    @property
    def recurrent_bytes(self) -> int:
        return sum(layer.mixer.state_bytes for layer in self.layers if isinstance(layer.mixer, Recurrence))
