"""A GGUF file as a model of transformers', so that the families and the runners need know nothing of the format."""

import contextlib
import copy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from gguf import MODEL_ARCH_NAMES, LlamaFileType, get_tensor_name_map
from torch import nn

from tandem.actors.errors import StartupError, first_line
from tandem.actors.llm.kernels.library import FORMATS
from tandem.actors.llm.weights.families import FAMILIES
from tandem.actors.llm.weights.gguf.architectures import ARCHITECTURES, config_of
from tandem.actors.llm.weights.gguf.file import GgufFile, GgufTensor
from tandem.actors.llm.weights.gguf.modules import GgufEmbedding, GgufLinear
from tandem.actors.llm.weights.gguf.tokenizer import generation_config_of, tokenizer_of
from tandem.actors.llm.weights.safetensors import Weights

_EMBEDDINGS = "model.embed_tokens.weight"
_HEAD = "lm_head.weight"
_UNPACKED_SCALES = 1.03  # the kernels keep each 6-bit scale in a byte
_WIDENED_BYTES = 34 / 32  # of a weight in Q8_0


class GgufWeights(Weights):
    def __init__(self, name: str, folder: Path) -> None:
        """`folder` is the file."""
        self._file = GgufFile(folder)
        self._architecture = self._file.metadata["general.architecture"]
        if self._architecture not in ARCHITECTURES:
            raise StartupError(
                f"{name} is a GGUF file of the architecture {self._architecture!r}, and Tandem reads only "
                f"{', '.join(ARCHITECTURES)}; serve its safetensors, or this file through --backend."
            )
        super().__init__(name, folder)
        self._tensors = self._tensors_by_parameter()
        self.gguf_type = self._type_name()
        self.packed_bytes = sum(_packed_bytes(tensor) for name, tensor in self._tensors.items() if name != _EMBEDDINGS)

    @property
    def files(self) -> list[Path]:
        return self._file.parts

    def tokenizer(self) -> Any:
        with self._refusing("has a tokenizer that cannot be read"):
            return tokenizer_of(self._file.metadata)

    def read(self, dtype: torch.dtype | None, device: torch.device) -> Any:
        """With no `dtype`, the large tensors stay in the file."""
        model = copy.deepcopy(self.skeleton)
        for name, tensor in self._tensors.items():
            path, _, attribute = name.rpartition(".")
            module = model.get_submodule(path)
            if dtype is None and len(tensor.shape) == 2:
                model.set_submodule(path, _in_file(module, tensor))
            elif name == _HEAD and self.config.tie_word_embeddings:
                module.weight = model.get_input_embeddings().weight
            else:
                values = tensor.floats()
                if "norm" in path:
                    values -= FAMILIES[self.config.model_type].norm_offset  # the file has it added
                setattr(module, attribute, nn.Parameter(values.to(device, dtype), requires_grad=False))
                self.drop_pages()
        embeddings = model.get_input_embeddings()
        if hasattr(embeddings, "embed_scale"):
            embeddings.embed_scale = torch.tensor(embeddings.scalar_embed_scale, device=device)
        model.model.rotary_emb = self._rotary().to(device)
        model.generation_config = generation_config_of(self._file.metadata)
        return model.eval()

    def _read_config(self) -> Any:
        with self._refusing("cannot be run"):
            return config_of(self._file)

    def _rotary(self) -> Any:
        rotary = type(self.skeleton.model.rotary_emb)(self.config)
        if divisors := self._file.tensors.get("rope_freqs.weight"):  # Llama 3's scaling, worked out
            rotary.inv_freq /= divisors.floats()
        return rotary

    def _tensors_by_parameter(self) -> dict[str, GgufTensor]:
        number = next(number for number, name in MODEL_ARCH_NAMES.items() if name == self._architecture)
        names = get_tensor_name_map(number, self.config.num_hidden_layers)
        tensors = {}
        for name, parameter in self.skeleton.named_parameters(remove_duplicate=False):
            stored_name = names.get_name(name, try_suffixes=(".weight", ".bias"))
            if name == _HEAD and self.config.tie_word_embeddings:
                stored_name = "token_embd.weight"
            tensor = self._file.tensors.get(stored_name)
            if tensor is None or tensor.shape != parameter.shape:
                raise StartupError(f"{self.name} has no tensor {stored_name} of the right shape; download it again.")
            is_turned = ".q_proj." in name or ".k_proj." in name
            if is_turned and ARCHITECTURES[self._architecture].pairs_rotary_rows:
                tensor = tensor.with_halves_apart(self.config.head_dim)
            tensors[name] = tensor
        return tensors

    def _type_name(self) -> str:
        """Nothing for a file of plain floats."""
        types = [tensor.type_name for tensor in self._tensors.values() if tensor.is_quantised]
        if not types:
            return ""
        with contextlib.suppress(KeyError, ValueError):
            return str(LlamaFileType(self._file.metadata["general.file_type"]).name.removeprefix("MOSTLY_"))
        return max(types, key=types.count)

    @contextlib.contextmanager
    def _refusing(self, what: str) -> Iterator[None]:
        try:
            yield
        except KeyError as missing:
            raise StartupError(f"{self.name} {what}: it lacks {missing}.") from None
        except Exception as error:  # the metadata may hold any type in any place
            raise StartupError(f"{self.name} {what}: {first_line(error).partition('. ')[0]}.") from None


def _in_file(module: Any, tensor: GgufTensor) -> nn.Module:
    if isinstance(module, nn.Embedding):
        return GgufEmbedding(tensor, getattr(module, "scalar_embed_scale", 1.0))
    return GgufLinear(tensor, module.bias)


def _packed_bytes(tensor: GgufTensor) -> int:
    if tensor.type_name in FORMATS:
        return int(tensor.data.size * _UNPACKED_SCALES)
    return int(torch.Size(tensor.shape).numel() * _WIDENED_BYTES)
