"""A model on disk: how much memory it will take on this machine, and loading it."""

import contextlib
import ctypes
import gc
import hashlib
import json
import logging
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from tandem.actors.chat import Sampling
from tandem.actors.devices import choose_device, has_fast_bf16, report_memory
from tandem.actors.errors import StartupError, first_line
from tandem.actors.llm.generic_runner import GenericRunner
from tandem.actors.llm.int8 import best_quantiser
from tandem.actors.llm.model import Model
from tandem.actors.llm.native import load_kernels
from tandem.actors.llm.native_runner import NativeRunner, fits_kernels
from tandem.actors.llm.packed_runner import PackedRunner, is_packable
from tandem.actors.llm.quality import MAX_PERPLEXITY_RATIO, gate_text, perplexity
from tandem.actors.llm.runner import Runner, Span
from tandem.actors.llm.template import ChatTemplate
from tandem.actors.llm.vocabulary import Vocabulary
from tandem.actors.messages.model import ModelInfo
from tandem.actors.settings import GIB, Settings

log = logging.getLogger(__name__)

_WORKING_BYTES = GIB * 3 // 4  # the interpreter, torch and one step's activations
_DEFAULT_CONTEXTS_CACHED = 4
_DEFAULT_SHARE_OF_FREE = 0.4
_DEFAULT_TEMPERATURE = 0.7
_GATE_VERSION = 1  # raise it when the int8 arithmetic changes, so that stored verdicts are measured again


def _return_freed_memory() -> None:
    gc.collect()
    with contextlib.suppress(AttributeError, OSError):  # glibc only
        ctypes.CDLL(None).malloc_trim(0)


class Checkpoint:
    def __init__(self, name: str, folder: Path, settings: Settings) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._name, self._folder, self._settings = name, folder, settings
        self._files = sorted(folder.glob("*.safetensors"))
        if not self._files:
            raise StartupError(f"{name} has no .safetensors weights; serve other formats through --backend.")
        try:
            self._config = AutoConfig.from_pretrained(folder)
        except (OSError, ValueError) as error:
            raise StartupError(f"{name} is not a model that transformers can load: {first_line(error)}.") from None
        self.device = choose_device(settings.device)
        self._precision = self._first_precision()
        self._dtype = torch.float32 if self._precision == "fp32" else torch.bfloat16
        self._kernels = load_kernels(settings.home / "kernels") if self._precision == "int8" else None
        self._cache_dtype = (
            torch.bfloat16 if self._precision != "fp32" and has_fast_bf16(self.device) else torch.float32
        )
        self._weight_bytes = self._estimate_weights()
        self._context_tokens, self._cache_bytes = self._fit_cache()
        self.claim_bytes = self._weight_bytes + self._cache_bytes + _WORKING_BYTES

    def load(self) -> Model:
        try:
            tokenizer = AutoTokenizer.from_pretrained(self._folder)
            model = self._read_weights()
        except Exception as error:  # each format and quantiser has errors of its own
            raise StartupError(f"{self._name} cannot be loaded: {first_line(error)}.") from None
        generation = model.generation_config
        ends = generation.eos_token_id if isinstance(generation.eos_token_id, list) else [generation.eos_token_id]
        size = self._config.get_text_config().vocab_size
        vocabulary = Vocabulary(tokenizer, size, {*ends, tokenizer.eos_token_id} - {None})
        template = ChatTemplate(tokenizer, vocabulary, self._context_tokens)
        runner, precision = self._gated_runner(model, vocabulary)
        del model
        _return_freed_memory()
        runner.run([Span(runner.new_state(), [0], 1)])  # the first call builds kernels
        sampling = Sampling(
            _DEFAULT_TEMPERATURE if generation.temperature is None else generation.temperature,
            *(getattr(generation, name) for name in ("top_p", "top_k", "min_p", "repetition_penalty")),
        )
        info = ModelInfo(self._name, self.device.type, precision, self._context_tokens, vocabulary.sha256)
        return Model(info, runner, vocabulary, template, sampling, self._cache_bytes)

    def _first_precision(self) -> str:
        wanted = self._settings.precision
        if quantisation := getattr(self._config, "quantization_config", None):
            return str(quantisation.get("quant_method", "quantised"))
        if self.device.type == "cpu":
            return "int8" if wanted == "auto" else wanted
        if wanted == "int8":
            raise StartupError("--precision int8 is for CPUs; on a GPU, choose bf16 or an already quantised model.")
        return "bf16" if wanted == "auto" else wanted

    def _estimate_weights(self) -> int:
        on_disk = sum(file.stat().st_size for file in self._files)
        parameters = on_disk // (4 if self._config.dtype == torch.float32 else 2)
        text = self._config.get_text_config()
        embeddings = 2 * text.vocab_size * text.hidden_size  # looked up, not multiplied, so they stay bf16
        sizes: dict[str, int] = {"fp32": 4 * parameters, "bf16": 2 * parameters, "int8": parameters + embeddings}
        return sizes.get(self._precision, on_disk)

    def _fit_cache(self) -> tuple[int, int]:
        """The context and the cache's budget. One whole context always fits the budget."""
        text, settings = self._config.get_text_config(), self._settings
        heads = getattr(text, "num_key_value_heads", None) or text.num_attention_heads
        head_size = getattr(text, "head_dim", None) or text.hidden_size // text.num_attention_heads
        kinds = getattr(text, "layer_types", None) or ["full_attention"] * text.num_hidden_layers
        layers = max(1, sum(kind in ("full_attention", "sliding_attention") for kind in kinds))
        token_bytes = (
            2
            * layers
            * heads
            * head_size
            * (2 if self._kernels and fits_kernels(self._config) else self._cache_dtype.itemsize)
        )
        trained = getattr(text, "max_position_embeddings", None) or 8192
        context = settings.context or trained
        if context > trained:
            raise StartupError(f"{self._name} reads at most {trained} tokens; lower --context.")
        if settings.cache_gib:
            budget = int(settings.cache_gib * GIB)
        else:
            spare = report_memory(self.device).free - self._weight_bytes - _WORKING_BYTES
            least = token_bytes * (settings.context or min(context, 2048))
            most = token_bytes * max(context * _DEFAULT_CONTEXTS_CACHED, 8192)
            budget = max(least, min(most, int(spare * _DEFAULT_SHARE_OF_FREE)))
        if budget < token_bytes * (settings.context or min(context, 256)):
            need = token_bytes * context / GIB
            raise StartupError(f"{context} tokens need {need:.2f} GiB of cache; raise --cache-gib or lower --context.")
        return min(context, budget // token_bytes), budget

    def _read_weights(self) -> Any:
        quantised = hasattr(self._config, "quantization_config")
        placement = {} if self.device.type == "cpu" else {"device_map": self.device.type}
        dtype = "auto" if quantised else self._dtype
        return AutoModelForCausalLM.from_pretrained(self._folder, dtype=dtype, **placement).eval().requires_grad_(False)

    def _runner(self, model: Any, *, int8: bool) -> Runner:
        if int8:
            log.info("Quantising %s to int8", self._name)
        if int8 and self._kernels and fits_kernels(self._config):
            return NativeRunner(model, self._kernels)
        quantise = best_quantiser(self._kernels) if int8 else None
        if not is_packable(self._config):
            return GenericRunner(model, quantise)
        return PackedRunner(
            model, quantise, model.dtype if hasattr(self._config, "quantization_config") else self._cache_dtype
        )

    def _gated_runner(self, model: Any, vocabulary: Vocabulary) -> tuple[Runner, str]:
        """Under `auto`, int8 has to pass the quality gate. That is measured once for a model, and kept in the home."""
        if self._precision != "int8" or self._settings.precision == "int8":
            return self._runner(model, int8=self._precision == "int8"), self._precision
        identity = [
            self._kernels and Path(self._kernels._name).name,
            _GATE_VERSION,
            gate_text(),
            *((str(f), f.stat().st_size, f.stat().st_mtime) for f in self._files),
        ]
        verdict = self._settings.home / "int8-gate" / hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]
        runner = None
        try:
            ratio = float(verdict.read_text())
        except (OSError, ValueError):
            log.info("Checking int8 against bf16 (once for each model)")
            tokens = vocabulary.encode(gate_text())[: self._context_tokens]
            baseline = perplexity(self._runner(model, int8=False), tokens)
            runner = self._runner(model, int8=True)
            ratio = perplexity(runner, tokens) / baseline
            with contextlib.suppress(OSError):
                verdict.parent.mkdir(parents=True, exist_ok=True)
                verdict.write_text(repr(ratio))
        if ratio <= MAX_PERPLEXITY_RATIO:
            return runner or self._runner(model, int8=True), "int8"
        log.warning("int8 raises this model's perplexity by %.1f %%, so it runs in bf16", 100 * (ratio - 1))
        return self._runner(self._read_weights(), int8=False), "bf16"  # the generic runner quantises in place
