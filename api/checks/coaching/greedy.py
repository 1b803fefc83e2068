"""No sampling for a spoken command. It has one right call, and `take_back` would make an unlucky one succeed."""

from dataclasses import replace

from tandem.actors.chat.request import ChatRequest
from tandem.api.checks.check import Check
from tandem.api.reading.ledger import Ledger


def greedy(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    """A model that thinks greedily may go round in circles."""
    if not ledger.client.is_spoken or request.sampling.temperature is not None or request.thinking:
        return None
    return replace(request, sampling=replace(request.sampling, temperature=0.0))


CHECK = Check(
    "greedy",
    "Answers a voice assistant at temperature 0, unless the request sets one.",
    whom="coached",
    prepare=greedy,
)
