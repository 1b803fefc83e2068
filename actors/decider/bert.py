"""BERT's forward pass. transformers' own would cost every start seconds, and its process 200 MB."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear, scaled_dot_product_attention

from tandem.actors.hub import weight_files
from tandem.actors.slices import pause_point

_ROWS_MULTIPLE = 8  # oneDNN compiles and keeps code for each number of rows


class Bert:
    def __init__(self, folder: Path) -> None:
        self._config = config = json.loads((folder / "config.json").read_bytes())
        kind = (config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute"))
        if kind != ("bert", "gelu", "absolute"):
            raise ValueError("`minilm` must be a BERT model, as MiniLM is")
        stored = {name: weight for file in weight_files(folder) for name, weight in load_file(file).items()}
        self._weights = {name.removeprefix("bert."): weight.float() for name, weight in stored.items()}
        self.positions: int = config["max_position_embeddings"]

    def __call__(self, texts: list[list[int]]) -> list[Tensor]:
        """For each text, [tokens, hidden]. They are laid end to end."""
        texts = [*texts, [0] * (_ROWS_MULTIPLE - sum(map(len, texts)) % _ROWS_MULTIPLE)]
        lengths = list(map(len, texts))
        x = self._weights["embeddings.word_embeddings.weight"][[token for text in texts for token in text]]
        x += torch.cat([self._weights["embeddings.position_embeddings.weight"][:length] for length in lengths])
        x = self._norm("embeddings", x + self._weights["embeddings.token_type_embeddings.weight"][0])
        for layer in (f"encoder.layer.{number}" for number in range(self._config["num_hidden_layers"])):
            pause_point()
            attended = self._attention(f"{layer}.attention.self", x, lengths)
            x = self._norm(f"{layer}.attention.output", x + self._linear(f"{layer}.attention.output.dense", attended))
            widened = gelu(self._linear(f"{layer}.intermediate.dense", x))
            x = self._norm(f"{layer}.output", x + self._linear(f"{layer}.output.dense", widened))
        return list(x.split(lengths)[:-1])

    def _attention(self, path: str, x: Tensor, lengths: list[int]) -> Tensor:
        by_head = (1, len(x), self._config["num_attention_heads"], -1)
        parts = [self._linear(f"{path}.{part}", x).view(by_head).transpose(1, 2) for part in ("query", "key", "value")]
        by_text = zip(*(part.split(lengths, dim=2) for part in parts), strict=True)
        return (
            torch.cat([scaled_dot_product_attention(*own) for own in by_text], dim=2).transpose(1, 2).reshape(x.shape)
        )

    def _linear(self, path: str, x: Tensor) -> Tensor:
        weight, bias = self._weights[f"{path}.weight"], self._weights[f"{path}.bias"]
        if torch.backends.mkldnn.is_available():  # on AMD, twice as fast as torch's default
            return linear(x.to_mkldnn(), weight, bias).to_dense()
        return linear(x, weight, bias)

    def _norm(self, path: str, x: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{path}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return layer_norm(x, weight.shape, weight, bias, self._config["layer_norm_eps"])
