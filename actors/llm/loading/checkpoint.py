"""From a model's folder to a loaded model: its weights, then a runner, the quality gate and the memory plan."""

import gc
import logging
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tandem.actors import sense
from tandem.actors.chat.request import ChatMessage, ChatRequest, Sampling
from tandem.actors.chat.templates.heads import ChatHeads
from tandem.actors.chat.templates.traits import probe_template
from tandem.actors.devices import choose_device, report_memory
from tandem.actors.llm.cache.disk_folder import DiskFolder
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.engine.prompt import ChatTemplate
from tandem.actors.llm.kernels.library import build_name
from tandem.actors.llm.loading.memory_plan import plan_memory
from tandem.actors.llm.loading.quality import GLANCE_TOKENS, QualityGate, perplexity
from tandem.actors.llm.runners.base import Runner, Span
from tandem.actors.llm.runners.batched import BatchedRunner
from tandem.actors.llm.runners.choice import GGUF, RunnerChoice, choose_runner
from tandem.actors.llm.runners.rotary import long_rope_switch
from tandem.actors.llm.sampling.vocabulary import Vocabulary, template_of
from tandem.actors.llm.vision.encoder import Vision, can_run_images
from tandem.actors.llm.vision.processors import load_processor
from tandem.actors.llm.weights.families import expert_size
from tandem.actors.llm.weights.gguf.weights import GgufWeights
from tandem.actors.llm.weights.packed_files import PackedFiles
from tandem.actors.llm.weights.packer import Packer
from tandem.actors.llm.weights.safetensors import Weights
from tandem.actors.machine import return_freed_memory
from tandem.actors.messages.model import ModelInfo
from tandem.actors.settings import GIB, Settings

log = logging.getLogger(__name__)

MIN_DEFERRING_PARAMETERS = 500_000_000  # a smaller model is through the gate about as soon as a process has started
_GATE_PROCESS_BYTES = GIB * 3 // 2
_DEFAULT_TEMPERATURE = 0.7
_SENSE_CONTEXT_TOKENS = 4_096  # a template may bring a long system prompt of its own


class Checkpoint:
    """Making one reads no weights, and refuses a model that cannot run. `folder` may be a GGUF file."""

    def __init__(
        self, name: str, folder: Path, settings: Settings, yielded_bytes: Mapping[str, int] | None = None
    ) -> None:
        """`yielded_bytes` is, by device, what other models would give up for this one."""
        self._settings = settings
        self.weights = GgufWeights(name, folder) if folder.is_file() else Weights(name, folder)
        self.device = choose_device(settings.device)
        self._wanted = choose_runner(self.weights, self.device, settings)
        self._gate = QualityGate(self.weights, self._wanted, settings)
        memory = report_memory(self.device)
        self._free_bytes = memory.free + (yielded_bytes or {}).get(memory.device, 0)
        self._adopt(self._gate.settle())
        self._tokenizer = self.weights.tokenizer()
        self._processor = load_processor(self.weights, self._tokenizer)
        self.traits = probe_template(template_of(self._tokenizer))

    @property
    def precision(self) -> str:
        return self.weights.gguf_type if self.choice.precision == GGUF else self.choice.precision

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
        self._adopt(self._after_a_glance() or self.pass_the_gate())
        if self.choice.precision != self._wanted.precision:
            log.warning("%s fails the quality gate, so the model runs in %s", self._wanted.precision, self.precision)
        _return_freed_memory()
        model = self._read_weights(self.choice)
        vocabulary = self._vocabulary(model.generation_config)
        runner = self._build_runner(self.choice, model)
        vision = None
        if self.sees_images:
            seeing = self.weights.projector.read(self.device) if self.weights.projector else model
            vision = Vision(seeing, self._processor, self.traits.image_placeholder, self.choice)
        sampling = _default_sampling(model.generation_config)
        model = seeing = None
        _return_freed_memory()
        runner.run([Span(runner.new_state(), [0], 1)])  # the first call builds kernels
        context = self.plan.context_tokens
        info = ModelInfo(
            self.weights.name,
            self.device.type,
            self.precision,
            context,
            vocabulary.sha256,
            runner=self.choice.kind,
            dialect=self.traits.dialect.name,
            sees_images=self.sees_images,
            parameters=self.weights.skeleton.num_parameters(),
            activation_bits=self.choice.widths.activations if self.choice.is_integer else 0,
            cache_bits=8 * self.choice.cache_dtype.itemsize,
            awaits_gate=not self._gate.is_settled,
        )
        disk = DiskFolder.of(self._settings)
        loaded = Model(
            info,
            runner,
            vocabulary,
            ChatTemplate(self.traits, vocabulary, context, vision, ChatHeads(disk)),
            sampling,
            self.plan.cache_bytes,
            long_rope_switch=long_rope_switch(self.weights.config),
            thinking_s=self._settings.thinking_s,
            disk=disk,
            cache_identity=self._cache_identity(self.choice),
            has_experts=bool(expert_size(self.weights.config)),
        )
        if self._settings.max_perplexity and info.parameters >= sense.MIN_CHECKED_PARAMETERS:
            self._require_sense(loaded)
        return loaded

    def _require_sense(self, model: Model) -> None:
        file = self._gate.folder / f"answer-{self.device.type}-{self.choice.precision}"
        if (measured := sense.recorded_perplexity(file)) is None:
            template = ChatTemplate(self.traits, model.vocabulary, _SENSE_CONTEXT_TOKENS)
            prompt = template.render(ChatRequest((ChatMessage("user", sense.REQUEST),), thinking=False)).tokens
            prompt += model.vocabulary.encode(self.traits.dialect.before_answer)
            tokens = prompt + model.vocabulary.encode(sense.expected_answer())
            measured = sense.record_perplexity(file, perplexity(model.runner, tokens, len(prompt)))
        sense.require_sense(self.weights.name, measured, self._settings)

    def pass_the_gate(self) -> RunnerChoice:
        return self._gate.settle(self._measure)

    def gate_verdict(self) -> bool | None:
        """Whether the loaded arithmetic has passed, by what is on record. None: that is not known yet."""
        self._gate.settle()
        if self._gate.has_refused:
            return False
        return self._gate.is_settled or None

    def _after_a_glance(self) -> RunnerChoice | None:
        """The arithmetic to serve with while the gate runs beside the model. None: the gate comes first."""
        is_large = self.weights.skeleton.num_parameters() >= MIN_DEFERRING_PARAMETERS
        has_room = self._free_bytes - self.claim_bytes >= _GATE_PROCESS_BYTES
        can_be_reloaded = self._settings.replicas == 1  # nobody counts the users of replicas
        if self.gate_verdict() is not None or not (is_large and has_room and can_be_reloaded):
            return None
        glance = QualityGate(self.weights, self._wanted, self._settings, glances=True)
        choice = glance.settle(partial(self._measure, most_tokens=GLANCE_TOKENS))
        return None if glance.has_refused else choice

    def _adopt(self, choice: RunnerChoice) -> None:
        self.choice = choice
        self.plan = plan_memory(self.weights, choice, self._settings, self._free_bytes)

    @property
    def _has_experts_in_a_file(self) -> bool:
        """Only the kernels compute on those as they are stored."""
        return self.weights.folder.is_file() and bool(expert_size(self.weights.config))

    def _read_weights(self, choice: RunnerChoice) -> Any:
        """What is only to be packed is left as it is stored, so that the model is never whole in memory."""
        packs_all = choice.kind == "native" and not self.weights.quantisation
        is_dense_file = self.weights.folder.is_file() and not self._has_experts_in_a_file
        if choice.keeps_quantisation or packs_all or (choice.is_integer and is_dense_file):
            return self.weights.read(None, self.device)
        return self.weights.read(choice.weight_dtype, self.device)

    def _vocabulary(self, generation_config: Any) -> Vocabulary:
        declared = generation_config.eos_token_id
        if not isinstance(declared, list):
            declared = [declared]
        end_tokens = {*declared, self._tokenizer.eos_token_id} - {None}
        size = self.weights.config.get_text_config().vocab_size
        return Vocabulary(self._tokenizer, size, end_tokens, self.traits.dialect)

    def _packed_identity(self, choice: RunnerChoice) -> str:
        return f"{self.weights.identity}-{choice.precision}-{build_name(choice.kernels)[:12]}"

    def _cache_identity(self, choice: RunnerChoice) -> str:
        layout = "paged" if choice.is_paged else ""
        return repr([self._packed_identity(choice), choice.widths, choice.cache_dtype]) + layout

    def _build_runner(self, choice: RunnerChoice, model: Any) -> Runner:
        if not (choice.is_integer and choice.kernels):
            runner = choice.build(model, cache_tokens=self.plan.cache_bytes // self.plan.token_bytes)
            if choice.is_integer:
                self.weights.drop_pages()
            return runner
        folder = self._settings.home / "packed" / self._packed_identity(choice)
        if not folder.exists():
            log.info("Packing the weights of %s (once)", self.weights.name)
        packer = Packer(
            choice.kernels,
            in_four_bits=choice.precision == "int4",
            vocabulary_size=self.weights.config.get_text_config().vocab_size,
            files=PackedFiles(folder),
            after_reading=self.weights.drop_pages,
        )
        runner = choice.build(model, packer)
        self.weights.drop_pages()
        return runner

    def _measure(self, choice: RunnerChoice, most_tokens: int | None = None) -> float:
        """The perplexity, for the gate. Its bf16 baseline goes through the mapped weights a layer at a time."""
        log.info(
            "Checking the model's quality in %s, with activations of %d bits and a cache of %d (once)",
            choice.precision,
            choice.widths.activations,
            choice.widths.cache,
        )
        _return_freed_memory()
        is_mapped = not choice.is_integer and not self._has_experts_in_a_file
        model = self._read_weights(self._wanted if is_mapped else choice)
        runner = self._build_runner(choice, model)
        if isinstance(runner, BatchedRunner):
            runner.after_layer = self.weights.drop_pages
        limit = min(self.plan.context_tokens, long_rope_switch(self.weights.config) or self.plan.context_tokens)
        opening = [] if self._tokenizer.bos_token_id is None else [self._tokenizer.bos_token_id]  # Gemma needs it
        tokens = [*opening, *self._tokenizer.encode(sense.built_in_text(), add_special_tokens=False)]
        return perplexity(runner, tokens[:limit][:most_tokens])


def _default_sampling(config: Any) -> Sampling:
    temperature = config.temperature
    if config.do_sample is False:
        temperature = 0.0
    elif temperature is None:
        temperature = _DEFAULT_TEMPERATURE
    return Sampling(temperature, config.top_p, config.top_k, config.min_p, config.repetition_penalty)


def _return_freed_memory() -> None:
    gc.collect()
    return_freed_memory()
