"""Turns a chat into the prompt that a model was trained on."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from tandem.actors.chat import ChatRequest, Json
from tandem.actors.errors import BadRequestError, ContextLengthError, TooLargeError
from tandem.actors.llm.chat_heads import ChatHead, ChatHeads, with_todays_date
from tandem.actors.llm.conversation import Conversation
from tandem.actors.llm.images import MAX_IMAGES
from tandem.actors.llm.runner import PlacedImage
from tandem.actors.llm.sequence import shared_length, shared_text
from tandem.actors.llm.template_traits import TEMPLATE_ERRORS, TemplateTraits, probe_template, thinking_variables
from tandem.actors.llm.vision import Vision
from tandem.actors.llm.vocabulary import Vocabulary

_MAX_SYSTEM_PROMPTS = 8  # whose tokens are kept
_MAX_CHARS_PER_TOKEN = 32  # a text longer than this allows is refused without being tokenised
# From what clients send to the three levels that templates know.
_EFFORTS = {
    "none": "low",
    "minimal": "low",
    "low": "low",
    "medium": "medium",
    "high": "high",
    "xhigh": "high",
    "max": "high",
}


@dataclass(frozen=True, slots=True)
class Prompt:
    tokens: list[int]
    history_length: int  # without the opening of the answer
    opens_reasoning: bool
    system_length: int = 0  # what any chat with the same system prompt and tools begins with
    images: tuple[PlacedImage, ...] = ()


class ChatTemplate:
    def __init__(
        self,
        tokenizer: Any,
        vocabulary: Vocabulary,
        context_tokens: int,
        traits: TemplateTraits | None = None,
        vision: Vision | None = None,
        heads: ChatHeads | None = None,
    ) -> None:
        self._traits = traits or probe_template(tokenizer)
        self._vocabulary = vocabulary
        self._context_tokens = context_tokens
        self._vision = vision
        self._heads = heads or ChatHeads()
        self._prints_date = "strftime_now" in str(tokenizer.chat_template)
        self._system_tokens = lru_cache(_MAX_SYSTEM_PROMPTS)(vocabulary.encode)
        self._answer_opening = cache(self._find_answer_opening)
        self.dialect = self._traits.dialect
        self.has_tools = self._traits.has_tools

    def render(self, request: ChatRequest) -> Prompt:
        if request.is_plain_text:
            return self._plain(request)
        head = self._heads.of(request)
        if self._prints_date:
            request = with_todays_date(request, head)
        constrained = request.response_schema is not None or request.tool_choice == "required"
        thinking = bool(request.thinking) if constrained else request.thinking
        switch = thinking
        if self._keeps_switch(request, head):
            switch = head.thinking
            if switch is False:
                thinking = False
        variables = thinking_variables(switch) | _effort(request) | {"date": head.date}

        conversation = Conversation(request, self._traits, self._vocabulary.escape, sees_images=bool(self._vision))
        text = self._with_images(self._text(conversation, variables), conversation)
        opening = self._answer_opening(switch)
        if not text.endswith(opening):  # Gemma 4 goes on after a result within the same turn
            opening = ""
        steering = self._steering(text, thinking, switch, constrained)
        tokens = self._tokens(text + steering, request)
        answer_length = max(1, len(self._vocabulary.encode(opening + steering)))
        system_length = self._system_length(conversation, variables, text, tokens)
        images: tuple[PlacedImage, ...] = ()
        if self._vision and conversation.images:
            images = self._vision.place(conversation.images, tokens)
        opens_reasoning = (text + steering).rstrip().endswith(self.dialect.reasoning.opening)
        return Prompt(tokens, len(tokens) - answer_length, opens_reasoning, system_length, images)

    def count(self, request: ChatRequest) -> int:
        """Also past the context, where it is an estimate. Unlike `render`, it begins no chat."""
        conversation = Conversation(request, self._traits, self._vocabulary.escape, sees_images=bool(self._vision))
        text = self._with_images(self._text(conversation, thinking_variables(request.thinking)), conversation)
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
        return Prompt(tokens, len(tokens) - 1, opens_reasoning=False)

    def _keeps_switch(self, request: ChatRequest, head: ChatHead) -> bool:
        """Whether the template is told what it was told when the chat began, so that its history stays cached."""
        if not self._traits.thinking_changes_beginning:
            return False
        if request.thinking_is_advice or request.thinking is None:
            return True
        return request.thinking is False and bool(self._skipped_thinking(head.thinking))

    def _skipped_thinking(self, switch: bool | None) -> str:
        """What the template adds to an answer's opening when the model is not to think."""
        opening = self._answer_opening(switch)
        without_thinking = self._answer_opening(False)
        if without_thinking.startswith(opening):
            return without_thinking.removeprefix(opening)
        return ""

    def _text(self, conversation: Conversation, variables: Json) -> str:
        try:
            return self._traits.render(conversation.messages, conversation.tools, **variables)
        except TEMPLATE_ERRORS as error:
            raise BadRequestError(f"The model's chat template refuses this chat: {error}", param="messages") from None

    def _with_images(self, text: str, conversation: Conversation) -> str:
        if self._vision is None or not conversation.images:
            return text
        if len(conversation.images) > MAX_IMAGES:
            raise TooLargeError(f"A request may have {MAX_IMAGES} images; leave out the oldest.", param="messages")
        text, *rests = text.split(self._traits.image_placeholder)
        for image, rest in zip(conversation.images, rests, strict=False):  # `place` refuses a mismatch
            text += self._vision.layout(image).text + rest
        return text

    def _steering(self, text: str, thinking: bool | None, switch: bool | None, constrained: bool) -> str:
        """What begins the answer, where the template alone does not make the model think or not as is wanted."""
        markers = self.dialect.reasoning
        is_open = text.rstrip().endswith(markers.opening)
        if thinking is None or text.rstrip().endswith(markers.closing):
            return ""
        if not thinking and is_open:
            return f"\n{markers.closing}\n\n"
        if not thinking and self._traits.thinks_by_instruction:
            return markers.opening + markers.closing
        if not thinking:
            return self._skipped_thinking(switch)
        # A grammar must know whether reasoning comes first, and a client's system prompt replaces the instruction.
        must_open = constrained or self._traits.thinks_by_instruction
        if must_open and self._traits.can_think and not is_open:
            return markers.opening + markers.padding
        return ""

    def _tokens(self, text: str, request: ChatRequest) -> list[int]:
        if len(text) > self._context_tokens * _MAX_CHARS_PER_TOKEN:
            raise ContextLengthError.of(len(text) // 4, self._context_tokens)
        tokens = self._vocabulary.encode(text)
        if len(tokens) + request.min_room_tokens > self._context_tokens:
            raise ContextLengthError.of(len(tokens), self._context_tokens)
        return tokens

    def _system_length(self, conversation: Conversation, variables: Json, text: str, tokens: list[int]) -> int:
        systems = [message for message in conversation.messages[:1] if message["role"] == "system"]
        other_chat = [*systems, {"role": "user", "content": "\a"}]
        shared = shared_text(text, self._traits.render.tried(other_chat, conversation.tools, **variables))
        # The last token may merge with whatever another chat goes on with.
        return shared_length(self._system_tokens(shared)[:-1], tokens, len(tokens))

    def _find_answer_opening(self, thinking: bool | None) -> str:
        messages = [{"role": "user", "content": "probe"}]
        variables = thinking_variables(thinking)
        opened = self._traits.render(messages, [], **variables)
        closed = self._traits.render(messages, [], answer=False, **variables)
        return opened.removeprefix(shared_text(opened, closed))


def _effort(request: ChatRequest) -> Json:
    if request.reasoning_effort in _EFFORTS:
        return {"reasoning_effort": _EFFORTS[request.reasoning_effort]}
    if request.thinking is False and not request.thinking_is_advice:
        return {"reasoning_effort": "low"}
    return {}
