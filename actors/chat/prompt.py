"""Turns a chat into the text of the prompt that a model was trained on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from tandem.actors.chat.prefixes import shared_text
from tandem.actors.chat.request import ChatRequest, ImagePart, Json
from tandem.actors.chat.templates.conversation import Conversation
from tandem.actors.chat.templates.heads import ChatHead, ChatHeads, with_todays_date
from tandem.actors.chat.templates.traits import TEMPLATE_ERRORS, TemplateTraits, thinking_variables
from tandem.actors.errors import BadRequestError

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
class PromptText:
    text: str
    answer_opening: str  # its end, which the chat's next prompt may lack
    system_text: str  # its beginning, which any chat with the same system prompt and tools has
    opens_reasoning: bool
    images: list[ImagePart]  # one for each of the template's placeholders


class PromptWriter:
    def __init__(
        self, traits: TemplateTraits, escape: Callable[[str], str], heads: ChatHeads, *, sees_images: bool = False
    ) -> None:
        """`escape` keeps a text from being read as the model's control tokens."""
        self._traits = traits
        self._escape = escape
        self._heads = heads
        self._sees_images = sees_images
        self._prints_date = traits.render.source.has("strftime_now")
        self._answer_opening = cache(self._find_answer_opening)

    def write(self, request: ChatRequest) -> PromptText:
        if not (begun := self._escape(request.begun_answer)):
            return self._before_an_answer(request)
        opened = self._before_an_answer(replace(request, messages=request.messages[:-1], thinking=False))
        begun = self._traits.dialect.before_answer + begun
        return replace(opened, text=opened.text + begun, answer_opening=opened.answer_opening + begun)

    def _before_an_answer(self, request: ChatRequest) -> PromptText:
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

        conversation = Conversation(request, self._traits, self._escape, sees_images=self._sees_images)
        text = self._text(conversation, variables)
        opening = self._answer_opening(switch)
        if not text.endswith(opening):  # Gemma 4 goes on after a result within the same turn
            opening = ""
        steering = self._steering(text, thinking, switch, constrained)
        return PromptText(
            text + steering,
            answer_opening=opening + steering,
            system_text=self._system_text(conversation, variables, text),
            opens_reasoning=(text + steering).rstrip().endswith(self._traits.dialect.reasoning.opening),
            images=conversation.images,
        )

    def write_to_count(self, request: ChatRequest) -> PromptText:
        """Unlike `write`, it begins no chat."""
        conversation = Conversation(request, self._traits, self._escape, sees_images=self._sees_images)
        text = self._text(conversation, thinking_variables(request.thinking))
        return PromptText(text, "", "", opens_reasoning=False, images=conversation.images)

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

    def _steering(self, text: str, thinking: bool | None, switch: bool | None, constrained: bool) -> str:
        """What begins the answer, where the template alone does not make the model think or not as is wanted."""
        markers = self._traits.dialect.reasoning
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

    def _system_text(self, conversation: Conversation, variables: Json, text: str) -> str:
        systems = [message for message in conversation.messages[:1] if message["role"] == "system"]
        other_chat = [*systems, {"role": "user", "content": "\a"}]
        return shared_text(text, self._traits.render.tried(other_chat, conversation.tools, **variables))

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
