"""A change to a row that the request does not single out, or with a value that cannot have come from the chat."""

from functools import partial

from tandem.api.checks.check import Check
from tandem.api.checks.small.doubts import doubted, looks_alone

CHECK = Check(
    "stray_change",
    "Asks the user about a change to a row that was not singled out, or with a value from nowhere.",
    whom="small",
    yields_to="needs_source",
    asks_the_user=True,
    look_instead=partial(looks_alone, wants_proof=False),
    judge=partial(doubted, wants_proof=False),
)
