"""How much help a model gets: none, what cannot hurt a small one, or advice too."""

from typing import Literal, cast, get_args

from tandem.actors.errors import BadRequestError
from tandem.actors.settings import Coaching
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.evidence import COACHING
from tandem.api.conductor.lean import SMALL_PARAMETERS, Ration

HEADER = "X-Tandem-Coaching"

Level = Literal["off", "safe", "on"]


def coaching_level(setting: Coaching, caller: Caller, ration: Ration) -> Level:
    wanted = caller.headers.get(HEADER.lower(), ration.coaching or setting).strip().lower()
    if wanted not in get_args(Coaching):
        raise BadRequestError(f"The {HEADER} header takes auto, on, safe or off.", param=HEADER)
    return level_under(wanted, ration)


def level_under(wanted: str, ration: Ration) -> Level:
    if wanted in get_args(Level):
        return cast(Level, wanted)
    if ration.verdicts.get(COACHING) == "helps":
        return "on"
    return "safe" if 0 < ration.parameters < SMALL_PARAMETERS else "off"
