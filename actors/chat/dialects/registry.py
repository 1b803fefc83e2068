"""Every dialect, and which one a chat template speaks. That is found by what it renders, never by a name."""

import re

from tandem.actors.chat.dialects.base import THINK_TAGS, Dialect, Reasoning
from tandem.actors.chat.dialects.built_in import BuiltIn
from tandem.actors.chat.dialects.gemma import THOUGHT_CHANNEL, Gemma
from tandem.actors.chat.dialects.glm import Glm, SpacedGlm
from tandem.actors.chat.dialects.granite import Granite
from tandem.actors.chat.dialects.harmony import ANALYSIS_CHANNEL, Harmony
from tandem.actors.chat.dialects.hermes import Hermes
from tandem.actors.chat.dialects.lfm import Lfm
from tandem.actors.chat.dialects.llama import Llama
from tandem.actors.chat.dialects.mistral import THINK_BRACKETS, Mistral, MistralList, MistralWithIds
from tandem.actors.chat.dialects.qwen_xml import QwenXml

# The first whose signature is found wins, so the vaguer ones come last.
DIALECTS: tuple[type[Dialect], ...] = (
    Harmony,
    Gemma,
    QwenXml,
    SpacedGlm,
    Glm,
    MistralWithIds,
    Mistral,
    MistralList,
    Granite,
    Hermes,
    Lfm,
    Llama,
)
REASONINGS = (ANALYSIS_CHANNEL, THOUGHT_CHANNEL, THINK_BRACKETS, THINK_TAGS)


def dialect_of_calls(rendered_call: str) -> type[Dialect]:
    return next((kind for kind in DIALECTS if re.search(kind.call_signature, rendered_call)), BuiltIn)


def dialect_of_prompt(rendered_tools: str) -> type[Dialect]:
    return next((kind for kind in DIALECTS if re.search(kind.prompt_signature, rendered_tools)), BuiltIn)


def reasoning_in(rendered: str) -> Reasoning | None:
    return next((markers for markers in REASONINGS if markers.opening in rendered), None)
