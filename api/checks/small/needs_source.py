"""A change goes through if the user's words support its values and single out its row. Otherwise the user is asked.

That asks about many right changes too, so it is for a model that examples have led to its change.
"""

from functools import partial

from tandem.api.checks.check import Check
from tandem.api.checks.coaching.chains import chains_shown
from tandem.api.checks.small.doubts import doubted, looks_alone

CHECK = Check(
    "needs_source",
    "Asks the user about a change whose values, or whose row, the user's words do not settle.",
    whom="coached",
    suits=chains_shown,
    asks_the_user=True,
    look_instead=partial(looks_alone, wants_proof=True),
    judge=partial(doubted, wants_proof=True),
)
