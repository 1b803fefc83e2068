"""A model's files, as safetensors. All but `read` works before the weights are downloaded."""

import copy
import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForImageTextToText, AutoTokenizer
from transformers.quantizers import AutoHfQuantizer

from tandem.actors.errors import StartupError, first_line
from tandem.actors.hub import weight_files
from tandem.actors.llm.weights.gguf.projector import Projector
from tandem.actors.llm.weights.mapped_pages import drop_mapped_pages

_MAX_NAMED_WEIGHTS = 3


class Weights:
    gguf_type = ""  # of a quantised GGUF file, such as Q4_K_M
    packed_bytes = 0  # of such a file
    projector: Projector | None = None  # of a GGUF file that sees

    def __init__(self, name: str, folder: Path) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.name = name
        self.folder = folder
        self.config = self._read_config()
        self.has_vision = type(self.config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
        self.has_vision &= getattr(self.config, "vision_config", None) is not None
        writes_text = self.has_vision or type(self.config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        if not writes_text or self.config.is_encoder_decoder:
            raise StartupError(f"{name} is a {self.config.model_type} model, which cannot chat; choose another.")
        self._loader = AutoModelForImageTextToText if self.has_vision else AutoModelForCausalLM

    @property
    def files(self) -> list[Path]:
        return weight_files(self.folder)

    @cached_property
    def identity(self) -> str:
        """It changes when a file or the configuration does, and not with a file's name."""
        files = [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, self.files)]
        return hashlib.sha256(repr([files, self.config.to_json_string()]).encode()).hexdigest()[:32]

    @property
    def quantisation(self) -> Any:
        """Of a checkpoint that is stored quantised."""
        return getattr(self.config, "quantization_config", None)

    @cached_property
    def skeleton(self) -> Any:
        """The model with shapes and no values."""
        try:
            with torch.device("meta"):
                return self._loader.from_config(copy.deepcopy(self.config))
        except Exception as error:
            raise StartupError(f"{self.name} cannot be built from its config.json: {first_line(error)}.") from None

    def tokenizer(self) -> Any:
        try:
            # Some Mistral tokenizers were published with a wrong pattern; transformers knows which.
            tokenizer = AutoTokenizer.from_pretrained(self.folder, trust_remote_code=False, fix_mistral_regex=True)
        except Exception as error:  # each kind of tokenizer has errors of its own
            raise StartupError(f"The tokenizer of {self.name} cannot be loaded: {first_line(error)}.") from None
        if not hasattr(tokenizer, "backend_tokenizer"):
            raise StartupError(f"{self.name} has no tokenizer.json, and its tokenizer cannot be converted to one.")
        return tokenizer

    def drop_pages(self) -> None:
        """Whatever has been read of the files leaves this process's memory, and is read again if it is needed."""
        drop_mapped_pages(self.files)

    def check_quantiser(self, device: torch.device) -> None:
        """Refuses a quantised checkpoint whose method, library or device is missing here."""
        try:
            quantiser = AutoHfQuantizer.from_config(copy.deepcopy(self.quantisation), pre_quantized=True)
            quantiser.validate_environment(device_map={"": device}, weights_only=True)
        except Exception as error:  # each quantiser has errors of its own
            raise StartupError(
                f"{self.name} is quantised in a way that cannot run here: {first_line(error)}."
            ) from None

    def read(self, dtype: torch.dtype | None, device: torch.device) -> Any:
        """With no `dtype`, as the weights are stored: they are then views of the mapped files."""
        # On a GPU, transformers would fetch code for its layers from the hub, and run it.
        options: dict[str, Any] = {"dtype": dtype or "auto", "use_kernels": False}
        if dtype and self.quantisation:
            options["config"] = copy.deepcopy(self.config)
            options["config"].quantization_config["dequantize"] = True
        if device.type != "cpu":
            options["device_map"] = device.type
        try:
            model, report = self._loader.from_pretrained(self.folder, output_loading_info=True, **options)
        except Exception as error:  # each format and quantiser has errors of its own
            raise StartupError(f"{self.name} cannot be loaded: {first_line(error)}.") from None
        if missing := sorted(report["missing_keys"]):  # transformers fills these with random values
            named = ", ".join(missing[:_MAX_NAMED_WEIGHTS])
            raise StartupError(f"{self.name} lacks {len(missing)} of its weights, such as {named}; download it again.")
        return model.eval().requires_grad_(False)

    def _read_config(self) -> Any:
        try:
            return AutoConfig.from_pretrained(self.folder, trust_remote_code=False)
        except Exception as error:  # each field has a validator with errors of its own
            raise StartupError(f"{self.name} is not a model that transformers can load: {first_line(error)}.") from None
