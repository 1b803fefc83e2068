"""A change that an unmeasured model has come to only through Tandem's help.

Alone, its made-up id would have failed. With the right id, a weak model may use the wrong tool, which no check sees.
"""

from functools import partial

from tandem.api.checks.check import Check
from tandem.api.checks.small.doubts import Doubts, doubted
from tandem.api.reading.actions import Action
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.sources import Sources


def _doubts(_ledger: Ledger, _sources: Sources, _action: Action) -> Doubts:
    yield ""


CHECK = Check(
    "led_change",
    "Asks the user about any change that Tandem has led an unmeasured model to.",
    whom="led",
    asks_the_user=True,
    judge=partial(doubted, _doubts),
)
