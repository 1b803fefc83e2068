"""The file with a GGUF model's eyes, as the part of a model of transformers' that encodes an image."""

import copy
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoConfig, AutoModelForImageTextToText

from tandem.actors.llm.weights.gguf.file import GgufFile
from tandem.actors.llm.weights.gguf.projector_kinds import KINDS

# By the end of a module's path.
_OUTSIDE_LAYERS = {
    "embedding_projection": "mm.input_projection",
    "merger.linear_fc1": "mm.0",
    "merger.linear_fc2": "mm.2",
    "merger.norm": "v.post_ln",
    "mm_soft_emb_norm": "mm.soft_emb_norm",
    "modality_projection.proj": "mm.model.fc",
    "patch_embed.proj": "v.patch_embd",
    "patch_embedder.input_proj": "v.patch_embd",
    "patch_embedding": "v.patch_embd",
    "pos_embed": "v.position_embd",
    "position_embedding": "v.position_embd",
    "post_layernorm": "v.post_ln",
}
_LOOSE_WEIGHTS = {
    "mm_input_projection_weight": "mm.input_projection.weight",
    "position_embedding_table": "v.position_embd.weight",
    "std_bias": "v.std_bias",
    "std_scale": "v.std_scale",
}
_IN_LAYERS = {
    "attn_k": "k_proj",
    "attn_k_norm": "k_norm",
    "attn_out": "o_proj out_proj proj",
    "attn_post_norm": "post_attention_layernorm",
    "attn_q": "q_proj",
    "attn_q_norm": "q_norm",
    "attn_qkv": "qkv",
    "attn_v": "v_proj",
    "ffn_down": "down_proj fc2 linear_fc2",
    "ffn_gate": "gate_proj",
    "ffn_post_norm": "post_feedforward_layernorm",
    "ffn_up": "up_proj fc1 linear_fc1",
    "ln1": "input_layernorm layer_norm1 norm1",
    "ln2": "pre_feedforward_layernorm layer_norm2 norm2",
}
_STORED_AS = {module: stored for stored, modules in _IN_LAYERS.items() for module in modules.split()}
_TWO_FRAMES = "patch_embed.proj.weight"  # Qwen takes an image as a video, and the file has a tensor for each frame
_SWAPPED = {"ffn_up": "ffn_down", "ffn_down": "ffn_up"}
_IN_A_LAYER = re.compile(r"\.(?:layers|blocks)\.(\d+)\.(?:\w+\.)??(\w+)(?:\.linear)?\.(\w+)$")


class Projector:
    """Making one reads no weights. It raises KeyError or ValueError for a file that does not fit."""

    def __init__(self, path: Path, text_config: Any, tokens: Sequence[str]) -> None:
        file = GgufFile(path)
        self._tensors = file.tensors
        keys = {key.removeprefix("clip.").removeprefix("vision."): value for key, value in file.metadata.items()}
        if keys["projector_type"] not in KINDS:
            raise ValueError(f"it is of the kind {keys['projector_type']}, which only llama.cpp runs")
        if keys["projection_dim"] != text_config.hidden_size:
            raise ValueError("it was made for another model")
        self.eyes = KINDS[keys["projector_type"]](keys, file.tensors, text_config.model_type)
        self.config = AutoConfig.for_model(self.eyes.model_type, text_config=text_config.to_dict(), **self.eyes.config)
        self.config.image_token_id = tokens.index(self.eyes.tokens["image_token"])
        self.config.pad_token_id = None
        with torch.device("meta"):
            self._skeleton = AutoModelForImageTextToText.from_config(self.config)
        # The converter once named an MLP's two layers the wrong way round.
        self._is_swapped = self._tensors["v.blk.0.ffn_up.weight"].shape[1] != keys["embedding_length"]
        weights = [weight for part in self._parts(self._skeleton) for weight in part.state_dict().items()]
        self.parameters = sum(weight.numel() for _, weight in weights)
        for name, weight in weights:
            stored = self._stored_name(name)
            if math.prod(self._tensors[stored].shape) * (2 if name == _TWO_FRAMES else 1) != weight.numel():
                raise ValueError(f"its tensor {stored} has the wrong shape")

    def read(self, device: torch.device) -> Any:
        """Its language model has no weights."""
        model = copy.deepcopy(self._skeleton)
        for part in self._parts(model):
            part.to_empty(device=device)
            for module in part.modules():
                if module._non_persistent_buffers_set:  # such as frequencies, which no file holds
                    part._init_weights(module)
            part.load_state_dict({name: self._values(name, like) for name, like in part.state_dict().items()})
        return model.eval().requires_grad_(False)

    def _parts(self, model: Any) -> list[Any]:
        return [part for part in model.base_model.children() if part is not model.get_decoder()]

    def _stored_name(self, name: str) -> str:
        if in_layer := _IN_A_LAYER.search(f".{name}"):
            number, module, kind = in_layer.groups()
            stored = _STORED_AS[module]
            return f"v.blk.{number}.{_SWAPPED.get(stored, stored) if self._is_swapped else stored}.{kind}"
        path, _, kind = name.rpartition(".")
        if kind in _LOOSE_WEIGHTS:
            return _LOOSE_WEIGHTS[kind]
        return f"{_OUTSIDE_LAYERS[next((end for end in _OUTSIDE_LAYERS if path.endswith(end)), path)]}.{kind}"

    def _values(self, name: str, like: Tensor) -> Tensor:
        stored = self._stored_name(name)
        values = self._tensors[stored].floats()
        if name == _TWO_FRAMES:
            values = torch.stack([values, self._tensors[f"{stored}.1"].floats()], dim=2)
        elif name == "patch_embedder.input_proj.weight":  # the file has the colours first
            values = values.permute(0, 2, 3, 1)
        elif name == "mm_soft_emb_norm.weight":
            values = values - 1
        return values.reshape(like.shape)
