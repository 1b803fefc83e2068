"""A grammar for each call, once the model has opened one."""

from dataclasses import replace

from tandem.api.checks.check import Check
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.records import are_for_records


def _suits(ledger: Ledger) -> bool:
    """Elsewhere it turns a small model's slip, which would have failed, into a change that nothing checks closely."""
    return ledger.client.is_spoken or bool(ledger.tools_of("shell", "edit", "write")) or are_for_records(ledger)


CHECK = Check(
    "grammar",
    "Holds a call to the client's tools and their schemas as it is written.",
    whom="steered",
    suits=_suits,
    prepare=lambda _, request: replace(request, constrain_calls=True),
)
