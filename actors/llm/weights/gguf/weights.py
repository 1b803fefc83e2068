"""A GGUF file as a model of transformers', so that the families and the runners need know nothing of the format."""

import contextlib
import copy
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from gguf import LlamaFileType
from torch import nn

from tandem.actors.errors import StartupError, first_line
from tandem.actors.gguf_names import foreign_architecture
from tandem.actors.llm.kernels.library import FORMATS
from tandem.actors.llm.weights.families import FAMILIES, expert_size
from tandem.actors.llm.weights.gguf.architectures import ARCHITECTURES, config_of
from tandem.actors.llm.weights.gguf.delta_net import value_order, with_heads_grouped
from tandem.actors.llm.weights.gguf.experts import StoredExperts
from tandem.actors.llm.weights.gguf.file import GgufFile, GgufTensor
from tandem.actors.llm.weights.gguf.modules import GgufEmbedding, GgufLinear, Reordering
from tandem.actors.llm.weights.gguf.names import find_tensor, stored_names
from tandem.actors.llm.weights.gguf.projector import Projector
from tandem.actors.llm.weights.gguf.tokenizer import generation_config_of, tokenizer_of
from tandem.actors.llm.weights.gguf.unused import needed_among
from tandem.actors.llm.weights.safetensors import Weights
from tandem.actors.local_models.folders import projector_of

log = logging.getLogger(__name__)

_EMBEDDINGS = "model.embed_tokens.weight"
_HEAD = "lm_head.weight"
_RECURRENT_OUTPUT = "linear_attn.out_proj"
_SMALL_LINEARS = ("in_proj_a", "in_proj_b", "shared_expert_gate", "router.proj")
_UNPACKED_SCALES = 1.03  # the kernels keep each 6-bit scale in a byte
_WIDENED_BYTES = 34 / 32  # of a weight in Q8_0


class GgufWeights(Weights):
    def __init__(self, name: str, folder: Path) -> None:
        """`folder` is the file."""
        self._file = GgufFile(folder)
        self._architecture = self._file.metadata["general.architecture"]
        if self._architecture not in ARCHITECTURES:
            raise foreign_architecture(name, self._architecture)
        super().__init__(name, folder)
        weights = self.skeleton.state_dict().items()
        self._shapes = {name: weight.shape for name, weight in weights if ".experts." not in name}
        with self._refusing("cannot be run"):
            self._tensors = self._find_tensors()
            self._experts = self._find_experts()
            self._require_all_used()
        self._multiplied = [tensor for name, tensor in self._tensors.items() if "embed_tokens" not in name]
        self._multiplied += [tensor for experts in self._experts.values() for tensor in experts.weights]
        self.projector = self._find_projector(folder)
        self.gguf_type = self._type_name()
        self.packed_bytes = sum(map(_packed_bytes, self._multiplied))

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
            path = name.rpartition(".")[0]
            module = model.get_submodule(path)
            if dtype is None and name.endswith(".weight") and _is_large(path, module):
                model.set_submodule(path, self._in_file(path, module, tensor))
            elif name == _HEAD and self.config.tie_word_embeddings:
                module.weight = model.get_input_embeddings().weight
            else:
                self._set(model, name, self._widened(name, tensor).to(device, dtype))
        for path, experts in self._experts.items():
            if dtype is None:
                model.set_submodule(path, experts.in_file())
                continue
            for attribute, values in experts.widened(model.get_submodule(path), dtype).items():
                self._set(model, f"{path}.{attribute}", values.to(device, dtype))
        for module in model.modules():
            if hasattr(module, "embed_scale"):
                module.embed_scale = torch.tensor(module.scalar_embed_scale, device=device)
        model.model.rotary_emb = self._rotary().to(device)
        model.generation_config = generation_config_of(self._file.metadata)
        return model.eval()

    def _set(self, model: Any, name: str, values: torch.Tensor) -> None:
        path, _, attribute = name.rpartition(".")
        setattr(model.get_submodule(path), attribute, nn.Parameter(values, requires_grad=False))
        self.drop_pages()

    def _in_file(self, path: str, module: Any, tensor: GgufTensor) -> nn.Module:
        if isinstance(module, nn.Embedding):
            return GgufEmbedding(tensor, getattr(module, "scalar_embed_scale", 1.0))
        linear = GgufLinear(tensor, module.bias)
        if path.endswith(_RECURRENT_OUTPUT):
            return nn.Sequential(Reordering(self._value_order().argsort()), linear)
        return linear

    def _widened(self, name: str, tensor: GgufTensor) -> torch.Tensor:
        values = tensor.floats().reshape(self._shapes[name])
        if name.endswith(f"{_RECURRENT_OUTPUT}.weight"):
            return values[:, self._value_order()]
        if name.endswith(".A_log"):
            return values.neg().log()
        if "norm" in name and "linear_attn" not in name:
            return values - FAMILIES[self.config.model_type].norm_offset  # the file has it added
        return values

    def _value_order(self) -> torch.Tensor:
        return torch.from_numpy(value_order(self.config, self.config.linear_value_head_dim))

    def _read_config(self) -> Any:
        with self._refusing("cannot be run"):
            return config_of(self._file)

    def _rotary(self) -> Any:
        rotary = type(self.skeleton.model.rotary_emb)(self.config)
        divisors = self._file.tensors.get("rope_freqs.weight")
        if divisors and hasattr(rotary, "inv_freq"):  # Llama 3's scaling, worked out
            rotary.inv_freq /= divisors.floats()
        return rotary

    def _find_tensors(self) -> dict[str, GgufTensor]:
        """By transformers' names, but for the experts."""
        tensors = {}
        for name, shape in self._shapes.items():
            is_tied = name == _HEAD and self.config.tie_word_embeddings
            tensor = find_tensor(_EMBEDDINGS if is_tied else name, self._file.tensors, self.skeleton)
            if tensor is None or _without_ones(tensor.shape) != _without_ones(shape):
                raise ValueError(f"it has no tensor {stored_names(name)[-1]} of the right shape")
            is_turned = ".q_proj." in name or ".k_proj." in name
            if is_turned and ARCHITECTURES[self._architecture].pairs_rotary_rows:
                tensor = tensor.with_halves_apart(self.config.head_dim)
            if ".linear_attn." in name:
                tensor = with_heads_grouped(name, tensor, self.config)
            tensors[name] = tensor
        return tensors

    def _find_experts(self) -> dict[str, StoredExperts]:
        """By the path of transformers' module."""
        paths = [path for path, _ in self.skeleton.named_modules() if path.endswith(".experts")]
        shape = (getattr(self.config, "num_experts", 0), self.config.hidden_size, expert_size(self.config))
        return {path: StoredExperts(self._file.tensors, int(path.split(".")[2]), shape) for path in paths}

    def _require_all_used(self) -> None:
        used = [*self._tensors.values(), *(tensor for experts in self._experts.values() for tensor in experts.tensors)]
        if unused := needed_among(self._file.tensors.keys() - {tensor.name for tensor in used}, self.config):
            raise ValueError(
                f"Tandem's own engine would leave out {len(unused)} of its tensors, such as {unused[0][:60]}; "
                "choose another quantisation, or use --engine llama.cpp"
            )

    def _find_projector(self, file: Path) -> Projector | None:
        if (path := projector_of(file)) is None:
            return None
        try:
            with self._refusing(f"cannot use {path.name}"):
                return Projector(path, self.config, self._file.metadata["tokenizer.ggml.tokens"])
        except StartupError as error:
            log.warning("%s It will read text only.", error.message)
            return None

    def _type_name(self) -> str:
        """Nothing for a file of plain floats."""
        types = [tensor.type_name for tensor in self._multiplied if tensor.is_quantised]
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


def _is_large(path: str, module: nn.Module) -> bool:
    return isinstance(module, nn.Linear | nn.Embedding) and not path.endswith(_SMALL_LINEARS)


def _without_ones(shape: tuple[int, ...]) -> list[int]:
    return [size for size in shape if size != 1]


def _packed_bytes(tensor: GgufTensor) -> int:
    if tensor.type_name in FORMATS:
        return int(tensor.shape[0] * tensor.data.shape[1] * _UNPACKED_SCALES)
    return int(torch.Size(tensor.shape).numel() * _WIDENED_BYTES)
