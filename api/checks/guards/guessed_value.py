"""A made-up id, address or account number in a call that destroys."""

from functools import partial

from tandem.api.checks.check import Check
from tandem.api.checks.unsourced import unsourced_value

CHECK = Check(
    "guessed_value",
    "Objects to an id or an address that nothing in the chat has given, in a call that destroys.",
    judge=partial(unsourced_value, "destroys"),
)
