"""A loaded model: everything about it that no request changes."""

from dataclasses import dataclass

from tandem.actors.chat import Sampling
from tandem.actors.llm.runner import Runner
from tandem.actors.llm.template import ChatTemplate
from tandem.actors.llm.vocabulary import Vocabulary
from tandem.actors.messages.model import ModelInfo


@dataclass(frozen=True, slots=True)
class Model:
    info: ModelInfo
    runner: Runner
    vocabulary: Vocabulary
    template: ChatTemplate
    sampling: Sampling  # its makers' defaults
    cache_bytes: int
