"""A backend's model whose template Tandem knows: which requests it steers, and their prompts."""

import re
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.loosening import is_within_limits
from tandem.actors.chat.markers import SEAM
from tandem.actors.chat.prompt import PromptText, PromptWriter
from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.actors.chat.templates.heads import ChatHeads
from tandem.actors.chat.templates.source import TemplateSource
from tandem.actors.chat.templates.traits import TemplateTraits, probe_template, thinking_variables
from tandem.actors.errors import StartupError
from tandem.api.reasoners.steering.control_texts import MARKER, control_pattern
from tandem.api.reasoners.steering.engine import PLAIN_CHAT, Description, NotSteerableError, RawEngine

_TOOL_TEMPERATURE = 0.2
# Fields that say nothing about the answer. Any other that Tandem does not know is left to the chat route.
_IDLE_FIELDS = frozenset(
    {"metadata", "n", "prompt_cache_key", "prompt_cache_retention", "safety_identifier", "service_tier", "store"}
    | {"stream_options", "response_format", "user", "verbosity"}
)


@lru_cache(maxsize=32)
def _probed(text: str, special_tokens: tuple[tuple[str, str], ...], text_for_tools: str) -> TemplateTraits:
    return probe_template(TemplateSource(text, dict(special_tokens), text_for_tools))


def _traits_of(source: TemplateSource) -> TemplateTraits:
    try:
        traits = _probed(source.text, tuple(source.special_tokens.items()), source.text_for_tools)
    except StartupError:
        raise NotSteerableError("Tandem cannot run its chat template") from None
    if not traits.has_tools and source.has("tool_calls"):
        raise NotSteerableError("its tool calls have a form that Tandem does not know")
    return traits


def _is_thinking_off(traits: TemplateTraits, description: Description) -> bool:
    """A server may have settings for its template, which show only in the prompts that it writes itself."""
    if description.own_prompt is None:
        return False
    today = f"{datetime.now():%d %b %Y}"  # llama.cpp gives it to Llama 3.1's template
    for thinking in (None, True, False):
        ours = traits.render.tried(PLAIN_CHAT, date_string=today, **thinking_variables(thinking))
        if (
            ours.removeprefix(description.added_opening).split()
            == description.own_prompt.removeprefix(description.added_opening).split()
        ):
            return thinking is False
    raise NotSteerableError("it writes prompts otherwise than its template alone does")


class SteeredModel:
    def __init__(self, engine: RawEngine, description: Description, heads: ChatHeads) -> None:
        """Raises NotSteerableError."""
        self.engine = engine
        self._description = description
        self._traits = traits = _traits_of(description.template)
        self._is_thinking_off = _is_thinking_off(traits, description)
        self.dialect = traits.dialect
        self.markers = tuple(sorted({*MARKER.findall(self.dialect.markup), *self.dialect.markup.split("\n")} - {""}))
        if description.hides_control_texts and description.control_texts.intersection(self.markers):
            raise NotSteerableError("it leaves the markers of this model's calls or thoughts out of a raw answer")
        self._control_text = control_pattern(description, traits, self.markers)
        self._marker = re.compile("(" + "|".join(map(re.escape, sorted(self.markers, key=len, reverse=True))) + ")")
        self._writer = PromptWriter(traits, self._escape, heads)

    def _escape(self, text: str) -> str:
        """The engine would read an `<|im_end|>` in a file as the end of a turn. The seam is taken out of answers."""
        text = text.encode(errors="replace").decode()
        return self._control_text.sub(lambda found: found[0][0] + SEAM + found[0][1:], text)

    def parts_of(self, piece: str) -> list[str]:
        """A piece may hold several tokens, and what is allowed changes at each marker."""
        return list(filter(None, self._marker.split(piece)))

    def is_writable(self, token: str) -> bool:
        """Some engines spell the end of a turn out among the candidates."""
        return token in self.markers or not self._control_text.fullmatch(token)

    def takes(self, request: ChatRequest) -> bool:
        """Otherwise the backend's chat route can do something for it that a raw prompt cannot."""
        if request.is_plain_text or request.ignore_eos or request.top_logprobs is not None:
            return False
        if request.sampling.logit_bias or any(message.has_attachments for message in request.messages):
            return False
        extra = {key: value for key, value in (request.extra or {}).items() if value not in (None, {}, [], "")}
        if as_schema(extra.get("chat_template_kwargs")).keys() <= {"enable_thinking"}:
            extra.pop("chat_template_kwargs", None)
        is_known = extra.keys() <= _IDLE_FIELDS | self.engine.own_fields
        return is_known and is_within_limits(request.response_schema or {})

    def with_defaults(self, request: ChatRequest) -> ChatRequest:
        if self._description.system and request.messages[0].role != "system":
            request = replace(request, messages=(ChatMessage("system", self._description.system), *request.messages))
        if self._is_thinking_off and (request.thinking is None or request.thinking_is_advice):
            request = replace(request, thinking=False)
        if request.callable_tools and not self._traits.has_tools and request.sampling.temperature is None:
            request = replace(request, sampling=replace(request.sampling, temperature=_TOOL_TEMPERATURE))
        return request

    def write(self, request: ChatRequest) -> PromptText:
        written = self._writer.write(request)
        return replace(written, text=written.text.removeprefix(self._description.added_opening))

    def write_to_count(self, request: ChatRequest) -> str:
        written = self._writer.write_to_count(self.with_defaults(request))
        return written.text.removeprefix(self._description.added_opening)
