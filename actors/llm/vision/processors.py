"""A model's processor, which turns an image into pixels for the encoder and tokens for the prompt."""

import copy
import logging
from typing import Any

import transformers

from tandem.actors.errors import first_line
from tandem.actors.llm.weights.gguf.projector import Projector
from tandem.actors.llm.weights.safetensors import Weights

log = logging.getLogger(__name__)


def load_processor(weights: Weights, tokenizer: Any) -> Any:
    """None for a model that cannot see. A tokenizer without a chat template is given the processor's."""
    if not weights.has_vision and not weights.projector:
        return None
    try:
        # A processor changes its tokenizer's padding.
        own = copy.deepcopy(tokenizer)
        processor = _for_a_projector(weights.projector, own) if weights.projector else _build(weights, own)
    except Exception as error:  # a missing file, library or token, each with an error of its own
        cause = first_line(error)
        log.warning("%s will read text only: its image processor cannot be loaded (%s)", weights.name, cause)
        return None
    tokenizer.chat_template = tokenizer.chat_template or processor.chat_template
    return processor


def _build(weights: Weights, tokenizer: Any) -> Any:
    images = transformers.AutoImageProcessor.from_pretrained(weights.folder)
    settings, _ = transformers.ProcessorMixin.get_processor_dict(weights.folder)
    if weights.config.model_type == "mistral3":
        return _PixtralProcessor(images, tokenizer, weights.config, settings.get("chat_template"))
    return _assembled(weights.config, images, tokenizer, settings)


def _for_a_projector(projector: Projector, tokenizer: Any) -> Any:
    eyes = projector.eyes
    images = getattr(transformers, f"{eyes.image_processor}ImageProcessorPil")(**eyes.image_options)
    named = transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer.backend_tokenizer, pad_token=tokenizer.eos_token, extra_special_tokens=eyes.tokens
    )
    return _assembled(projector.config, images, named, eyes.options)


def _assembled(config: Any, images: Any, tokenizer: Any, settings: dict[str, Any]) -> Any:
    """The parts for video and sound are left out, as they need torchvision."""
    kind = transformers.PROCESSOR_MAPPING[type(config)]
    parts = dict.fromkeys(kind.get_attributes()) | {"image_processor": images, "tokenizer": tokenizer}
    lenient: Any = type(kind.__name__, (kind,), {"check_argument_for_proper_class": lambda *_: None})
    return lenient.from_args_and_dict(list(parts.values()), settings)


class _PixtralProcessor:
    """For one image. transformers' own cannot be imported without torchvision."""

    def __init__(self, images: Any, tokenizer: Any, config: Any, chat_template: str | None) -> None:
        self._images = images
        self._patch_size = config.vision_config.patch_size * config.spatial_merge_size
        self.tokenizer = tokenizer
        self.chat_template = chat_template

    def __call__(self, text: list[str], images: list[list[Any]], **options: Any) -> Any:
        inputs = self._images(images[0], patch_size=self._patch_size, return_tensors="pt")
        rows, columns = (inputs["image_sizes"][0] // self._patch_size).tolist()
        layout = "[IMG_BREAK]".join([text[0] * columns] * rows) + "[IMG_END]"
        inputs["input_ids"] = self.tokenizer([layout], **options)["input_ids"]
        return inputs
