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
# What one more row adds to a decode step, as a share of it. Each row of a mixture reads experts of its own.
_ROW_COSTS = {"gpu": 0.1, "cpu": 0.2, "cpu, experts": 0.45}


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
    has_experts: bool = False

    @property
    def min_draft_chance(self) -> float:
        """A guess that is right saves a step, so it pays when its chance is more than its cost."""
        if self.info.device != "cpu":
            return _ROW_COSTS["gpu"]
        return _ROW_COSTS["cpu, experts" if self.has_experts else "cpu"]

    def default_sampling(self, request: ChatRequest) -> Sampling:
        """A model on the built-in tool prompt is unsure of its calls, and picks wrong ones at a chat's temperature."""
        if request.callable_tools and not self.template.has_tools:
            return replace(self.sampling, temperature=min(self.sampling.temperature or 0.0, _TOOL_TEMPERATURE))
        return self.sampling
