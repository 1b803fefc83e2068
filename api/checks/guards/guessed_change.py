"""A made-up id, address or account number in a change that destroys nothing."""

from functools import partial

from tandem.api.checks.check import Check
from tandem.api.checks.unsourced import unsourced_value

CHECK = Check(
    "guessed_change",
    "Objects to an id or an address that nothing in the chat has given, in a change that destroys nothing.",
    judge=partial(unsourced_value, "changes"),
)
