"""From a model's folder to a loaded model: its weights, then a runner, the quality gate and the memory plan."""

import contextlib
import ctypes
import gc
import logging
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from tandem.actors.chat import Sampling
from tandem.actors.devices import choose_device, report_memory
from tandem.actors.errors import StartupError, first_line
from tandem.actors.llm.memory_plan import plan_memory
from tandem.actors.llm.model import Model
from tandem.actors.llm.processors import load_processor
from tandem.actors.llm.quality import QualityGate, gate_text, perplexity
from tandem.actors.llm.rotary import long_rope_switch
from tandem.actors.llm.runner import Runner, Span
from tandem.actors.llm.runners import choose_runner
from tandem.actors.llm.template import ChatTemplate
from tandem.actors.llm.template_traits import probe_template
from tandem.actors.llm.vision import Vision, can_run_images
from tandem.actors.llm.vocabulary import Vocabulary
from tandem.actors.llm.weights import Weights
from tandem.actors.messages.model import ModelInfo
from tandem.actors.settings import Settings

log = logging.getLogger(__name__)

_DEFAULT_TEMPERATURE = 0.7


class Checkpoint:
    """Making one reads no weights, and refuses a model that cannot run."""

    def __init__(self, name: str, folder: Path, settings: Settings) -> None:
        self._settings = settings
        self.weights = Weights(name, folder)
        self.device = choose_device(settings.device)
        self.choice = choose_runner(self.weights, self.device, settings)
        self._gate = None
        if settings.precision == "auto" and self.choice.precision == "int8":
            self._gate = QualityGate(settings.home, self.weights.files, self.choice.kernels)
            if self._gate.failed:
                self.choice = self.choice.in_bf16()
        self._free_bytes = report_memory(self.device).free
        self.plan = plan_memory(self.weights, self.choice, settings, self._free_bytes)
        self._tokenizer = _load_tokenizer(name, folder)
        self._processor = load_processor(self.weights, self._tokenizer)
        self.traits = probe_template(self._tokenizer)

    @property
    def claim_bytes(self) -> int:
        """It can grow while loading, if the model fails the gate."""
        return self.plan.claim_bytes

    @property
    def sees_images(self) -> bool:
        if self._processor is None or not self.traits.image_placeholder:
            return False
        return can_run_images(self.weights, self.choice)

    def load(self) -> Model:
        model = self._read_weights()
        vocabulary = self._vocabulary(model.generation_config)
        runner = self._measure_gate(model, vocabulary)
        if self._gate and self._gate.failed:
            log.warning("int8 raises this model's perplexity by over 2 %, so it runs in bf16")
            runner = None
            if self.choice.precision == "int8":
                model = self._fall_back_to_bf16()
        runner = runner or self._build_runner(model)
        vision = None
        if self.sees_images:
            vision = Vision(model, self._processor, self.traits.image_placeholder, self.choice)
        sampling = _default_sampling(model.generation_config)
        del model
        _return_freed_memory()
        runner.run([Span(runner.new_state(), [0], 1)])  # the first call builds kernels
        context = self.plan.context_tokens
        info = ModelInfo(
            self.weights.name,
            self.device.type,
            self.choice.precision,
            context,
            vocabulary.sha256,
            runner=self.choice.kind,
            dialect=self.traits.dialect.name,
            sees_images=self.sees_images,
            parameters=self.weights.skeleton.num_parameters(),
        )
        return Model(
            info,
            runner,
            vocabulary,
            ChatTemplate(self._tokenizer, vocabulary, context, self.traits, vision),
            sampling,
            self.plan.cache_bytes,
            long_rope_switch=long_rope_switch(self.weights.config),
            thinking_s=self._settings.thinking_s,
        )

    def _read_weights(self) -> Any:
        dtype = None if self.choice.keeps_quantisation else self.choice.weight_dtype
        return self.weights.read(dtype, self.device)

    def _vocabulary(self, generation_config: Any) -> Vocabulary:
        declared = generation_config.eos_token_id
        if not isinstance(declared, list):
            declared = [declared]
        end_tokens = {*declared, self._tokenizer.eos_token_id} - {None}
        size = self.weights.config.get_text_config().vocab_size
        return Vocabulary(self._tokenizer, size, end_tokens, self.traits.dialect)

    def _build_runner(self, model: Any) -> Runner:
        if self.choice.precision == "int8":
            log.info("Quantising %s to int8", self.weights.name)
        return self.choice.build(model)

    def _measure_gate(self, model: Any, vocabulary: Vocabulary) -> Runner | None:
        """The int8 runner, if one had to be built for it."""
        if self._gate is None or self._gate.ratio is not None:
            return None
        log.info("Checking int8 against bf16 (once for each model)")
        limit = min(self.plan.context_tokens, long_rope_switch(self.weights.config) or self.plan.context_tokens)
        opening = [] if self._tokenizer.bos_token_id is None else [self._tokenizer.bos_token_id]  # Gemma needs it
        tokens = [*opening, *vocabulary.encode(gate_text())][:limit]
        baseline = perplexity(self.choice.in_bf16().build(model), tokens)
        runner = self._build_runner(model)
        self._gate.record(perplexity(runner, tokens) / baseline)
        return runner

    def _fall_back_to_bf16(self) -> Any:
        self.choice = self.choice.in_bf16()
        self.plan = plan_memory(self.weights, self.choice, self._settings, self._free_bytes)
        return self._read_weights()


def _load_tokenizer(name: str, folder: Path) -> Any:
    try:
        # Some Mistral tokenizers were published with a wrong pattern; transformers knows which.
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, fix_mistral_regex=True)
    except Exception as error:  # each kind of tokenizer has errors of its own
        raise StartupError(f"The tokenizer of {name} cannot be loaded: {first_line(error)}.") from None
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise StartupError(f"{name} has no tokenizer.json, and its tokenizer cannot be converted to one.")
    return tokenizer


def _default_sampling(config: Any) -> Sampling:
    temperature = config.temperature
    if config.do_sample is False:
        temperature = 0.0
    elif temperature is None:
        temperature = _DEFAULT_TEMPERATURE
    return Sampling(temperature, config.top_p, config.top_k, config.min_p, config.repetition_penalty)


def _return_freed_memory() -> None:
    gc.collect()
    with contextlib.suppress(AttributeError, OSError):  # glibc only
        ctypes.CDLL(None).malloc_trim(0)
