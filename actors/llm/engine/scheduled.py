"""Each generation's part in one step: the tokens that it gives the model, and those that it writes from the logits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from tandem.actors.chat.events import ChatEvent
from tandem.actors.chat.prefixes import shared_length
from tandem.actors.errors import FailedError
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.runners.base import Span
from tandem.actors.llm.sampling.step_logits import Draw, StepLogits


@dataclass(slots=True, eq=False)
class Scheduled:
    generation: Generation
    count: int  # of its pending tokens
    draft: list[int] = field(default_factory=list)  # speculated tokens, checked in the same step
    first_row: int | None = None  # of the step's logits; None while its prompt is being read
    written: list[int] = field(default_factory=list)
    events: list[ChatEvent] = field(default_factory=list)
    error: Exception | None = None

    @property
    def is_prompt(self) -> bool:
        return self.generation.sequence.computed < self.generation.prompt_length

    @property
    def wants_a_token(self) -> bool:
        """The next one, and more for as long as what the sampler and the grammar write is what was drafted."""
        if self.error or self.generation.finished:
            return False
        return self.written == self.draft[: len(self.written)]

    @property
    def accepted(self) -> int:
        """How many of the drafted tokens stay in the cache."""
        return shared_length(self.draft, self.written, len(self.written) - 1) if self.written else 0

    def span(self) -> Span:
        sequence = self.generation.sequence
        tokens = sequence.tokens[sequence.computed : sequence.computed + self.count]
        logit_rows = 0
        if self.count == sequence.pending:
            logit_rows = 1 + len(self.draft)
        return Span(
            sequence.state, tokens + self.draft, logit_rows, sequence.images, sequence.long_rope, self.is_prompt
        )

    @contextmanager
    def failing_alone(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.error = error


def write_tokens(batch: Sequence[Scheduled], logits: StepLogits) -> None:
    """In rounds, each of which chooses a token for all that want one. Without drafts there is one round."""
    while draws := _draws(batch):
        for (item, draw), token in zip(draws.items(), logits.choose(list(draws.values())), strict=True):
            with item.failing_alone():
                if token is None:
                    raise FailedError("The model's output is not a number. Try another --precision.")
                tokens = item.generation.sequence.tokens
                start = len(tokens)
                item.events += item.generation.advance(token, partial(logits.row, draw.row))
                item.written += tokens[start:]


def _draws(batch: Sequence[Scheduled]) -> dict[Scheduled, Draw]:
    draws = {}
    for item in batch:
        if item.first_row is not None and item.wants_a_token:
            with item.failing_alone():
                draws[item] = item.generation.draw(item.first_row + len(item.written))
    return draws
