"""A model's eyes: an image's tokens in the prompt, and their embeddings. Both come from transformers."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from threading import Lock
from typing import Any

import torch
from cachetools import LRUCache, cached
from torch import Tensor, nn

from tandem.actors.chat.request import ImagePart
from tandem.actors.errors import BadRequestError, first_line
from tandem.actors.llm.runners.base import PlacedImage
from tandem.actors.llm.runners.choice import RunnerChoice
from tandem.actors.llm.vision.images import read_image
from tandem.actors.llm.weights.families import describe
from tandem.actors.llm.weights.safetensors import Weights

_LAYOUTS_KEPT = 256


@dataclass(frozen=True, slots=True)
class Layout:
    text: str  # what the template's placeholder becomes
    token_count: int  # of that text's tokens, those that stand for the image's embeddings
    grid: tuple[int, int] | None


def can_run_images(weights: Weights, choice: RunnerChoice) -> bool:
    """The generic runner only puts an image's embeddings in place, which is wrong for a model that does more."""
    if choice.kind != "generic":
        return True
    body = weights.skeleton.base_model
    if not hasattr(body, "get_image_features"):
        return False
    feeds_later_layers = getattr(weights.config.vision_config, "deepstack_visual_indexes", None)
    attends_both_ways = "token_type_ids" in inspect.signature(body.forward).parameters
    attends_both_ways |= bool(getattr(weights.config.get_text_config(), "use_bidirectional_attention", None))
    return not feeds_later_layers and not attends_both_ways


class Vision:
    def __init__(self, model: Any, processor: Any, placeholder: str, choice: RunnerChoice) -> None:
        self._processor = processor
        self._placeholder = placeholder
        self._token = model.config.image_token_id
        self._device = choice.device
        self._indivisible = False
        self._dtype = model.dtype
        if choice.kind != "generic":
            self._indivisible = any(attention.sees_whole_images for attention in describe(model).attentions)
            self._dtype = choice.float_dtype
            _keep_only_vision(model, self._dtype)
        self._encoder = model.base_model
        # Prompts are rendered on several threads. By its digest, so that the image itself is not kept.
        self._layouts = cached(LRUCache(_LAYOUTS_KEPT), key=attrgetter("digest"), lock=Lock())(self._lay_out)

    def layout(self, image: ImagePart) -> Layout:
        """Raises BadRequestError. An image that was sent before is not decoded again."""
        return self._layouts(image)

    def place(self, images: Sequence[ImagePart], tokens: list[int]) -> tuple[PlacedImage, ...]:
        """Gives each image's tokens, in place, an id of its own."""
        free = [place for place, token in enumerate(tokens) if token == self._token]
        if len(free) != sum(self.layout(image).token_count for image in images):
            raise BadRequestError("This model's chat template cannot show an image there.", param="messages")
        placed = []
        for image in images:
            layout = self.layout(image)
            places, free = free[: layout.token_count], free[layout.token_count :]
            own_token = -1 - int(image.digest, 16)
            for place in places:
                tokens[place] = own_token
            features = cache(partial(self._encode, image))  # kept with the sequence, and never made for a cached image
            placed.append(PlacedImage(places, features, layout.grid, self._indivisible))
        return tuple(placed)

    def _process(self, image: ImagePart) -> Any:
        picture = read_image(image)
        try:
            return self._processor(
                text=[self._placeholder], images=[[picture]], add_special_tokens=False, return_tensors="pt"
            )
        except (ValueError, ZeroDivisionError) as error:  # such as one that is too narrow for a patch
            raise BadRequestError(f"This model cannot take an image: {first_line(error)}.", param="messages") from None

    def _lay_out(self, image: ImagePart) -> Layout:
        inputs = self._process(image)
        tokens = inputs["input_ids"][0].tolist()
        grid = None
        if "image_grid_thw" in inputs and hasattr(self._encoder, "get_rope_index"):
            _, height, width = inputs["image_grid_thw"][0].tolist()
            merged = self._encoder.config.vision_config.spatial_merge_size
            grid = (height // merged, width // merged)
        return Layout(self._processor.tokenizer.decode(tokens), tokens.count(self._token), grid)

    def _encode(self, image: ImagePart) -> list[Tensor]:
        inputs = self._process(image).to(device=self._device, dtype=self._dtype)
        taken = inspect.signature(self._encoder.get_image_features).parameters
        output = self._encoder.get_image_features(**{name: inputs[name] for name in inputs if name in taken})
        return [_as_rows(output.pooler_output), *map(_as_rows, getattr(output, "deepstack_features", None) or [])]


def _as_rows(features: Any) -> Tensor:
    """A tensor, or a list of them, to [tokens, hidden]."""
    return torch.cat([part.reshape(-1, part.shape[-1]) for part in features])


def _keep_only_vision(model: Any, dtype: torch.dtype) -> None:
    """The runner has what it needs of the rest, which must not stay resident beside it."""
    body = model.get_decoder()
    for name, _ in list(body.named_children()):
        setattr(body, name, nn.Identity())
    for parameter in model.base_model.parameters():
        parameter.data = parameter.data.to(dtype, copy=True)
