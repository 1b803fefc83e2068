"""A loaded model: everything about it that no request changes."""

import math
from dataclasses import dataclass, replace

from tandem.actors.chat.request import ChatRequest, Sampling
from tandem.actors.llm.cache.disk_folder import DiskFolder
from tandem.actors.llm.engine.prompt import ChatTemplate
from tandem.actors.llm.runners.base import Runner
from tandem.actors.llm.sampling.vocabulary import Vocabulary
from tandem.actors.messages.model import ModelInfo

_TOOL_TEMPERATURE = 0.2


@dataclass(frozen=True, slots=True)
class Model:
    info: ModelInfo
    runner: Runner
    vocabulary: Vocabulary
    template: ChatTemplate
    sampling: Sampling  # its makers' defaults
    cache_bytes: int
    long_rope_switch: int | None = None
    thinking_s: float = math.inf
    disk: DiskFolder | None = None  # where prompts are kept across restarts
    cache_identity: str = ""  # all that its keys and values depend on, beside the tokens

    def default_sampling(self, request: ChatRequest) -> Sampling:
        """A model on the built-in tool prompt is unsure of its calls, and picks wrong ones at a chat's temperature."""
        if request.callable_tools and not self.template.has_tools:
            return replace(self.sampling, temperature=min(self.sampling.temperature or 0.0, _TOOL_TEMPERATURE))
        return self.sampling
