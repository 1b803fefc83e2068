"""A prompt in a local model's tokens, with its images in their places."""

from dataclasses import dataclass
from functools import lru_cache

from tandem.actors.chat.prefixes import shared_length
from tandem.actors.chat.prompt import PromptText, PromptWriter
from tandem.actors.chat.request import ChatRequest
from tandem.actors.chat.templates.heads import ChatHeads
from tandem.actors.chat.templates.traits import TemplateTraits
from tandem.actors.errors import BadRequestError, ContextLengthError, TooLargeError
from tandem.actors.llm.runners.base import PlacedImage
from tandem.actors.llm.sampling.vocabulary import Vocabulary
from tandem.actors.llm.vision.encoder import Vision
from tandem.actors.llm.vision.images import MAX_IMAGES

_MAX_SYSTEM_PROMPTS = 8  # whose tokens are kept
_MAX_CHARS_PER_TOKEN = 32  # a text longer than this allows is refused without being tokenised


@dataclass(frozen=True, slots=True)
class Prompt:
    tokens: list[int]
    history_length: int  # without the opening of the answer
    opens_reasoning: bool
    system_length: int = 0  # what any chat with the same system prompt and tools begins with
    images: tuple[PlacedImage, ...] = ()
    text: str = ""


class ChatTemplate:
    def __init__(
        self,
        traits: TemplateTraits,
        vocabulary: Vocabulary,
        context_tokens: int,
        vision: Vision | None = None,
        heads: ChatHeads | None = None,
    ) -> None:
        self._writer = PromptWriter(traits, vocabulary.escape, heads or ChatHeads(), sees_images=bool(vision))
        self._image_placeholder = traits.image_placeholder
        self._vocabulary = vocabulary
        self._context_tokens = context_tokens
        self._vision = vision
        self._system_tokens = lru_cache(_MAX_SYSTEM_PROMPTS)(vocabulary.encode)
        self.dialect = traits.dialect
        self.has_tools = traits.has_tools

    def render(self, request: ChatRequest) -> Prompt:
        if request.is_plain_text:
            return self._plain(request)
        written = self._writer.write(request)
        tokens = self._tokens(self._with_images(written), request)
        answer_length = max(1, len(self._vocabulary.encode(written.answer_opening)))
        # The last token may merge with whatever another chat goes on with.
        system_length = shared_length(self._system_tokens(written.system_text)[:-1], tokens, len(tokens))
        images = self._vision.place(written.images, tokens) if self._vision and written.images else ()
        return Prompt(tokens, len(tokens) - answer_length, written.opens_reasoning, system_length, images, written.text)

    def count(self, request: ChatRequest) -> int:
        """Also past the context, where it is an estimate."""
        text = self._with_images(self._writer.write_to_count(request))
        try:
            return len(self._tokens(text, request))
        except ContextLengthError as overflow:
            return overflow.prompt_tokens

    def _plain(self, request: ChatRequest) -> Prompt:
        """Control tokens are the client's to write, as for filling in the middle of a file."""
        opening = self._vocabulary.opening
        tokens = self._tokens(opening + request.messages[0].text.removeprefix(opening), request)
        if not tokens:
            raise BadRequestError("The prompt is empty.", param="prompt")
        return Prompt(tokens, len(tokens) - 1, opens_reasoning=False, text=request.messages[0].text)

    def _with_images(self, written: PromptText) -> str:
        if self._vision is None or not written.images:
            return written.text
        if len(written.images) > MAX_IMAGES:
            raise TooLargeError(f"A request may have {MAX_IMAGES} images; leave out the oldest.", param="messages")
        text, *rests = written.text.split(self._image_placeholder)
        for image, rest in zip(written.images, rests, strict=False):  # `place` refuses a mismatch
            text += self._vision.layout(image).text + rest
        return text

    def _tokens(self, text: str, request: ChatRequest) -> list[int]:
        if len(text) > self._context_tokens * _MAX_CHARS_PER_TOKEN:
            raise ContextLengthError.of(len(text) // 4, self._context_tokens)
        tokens = self._vocabulary.encode(text)
        if len(tokens) + request.min_room_tokens > self._context_tokens:
            raise ContextLengthError.of(len(tokens), self._context_tokens)
        return tokens
