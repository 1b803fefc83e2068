"""How much help a model gets: none, what cannot hurt a small one, or advice too."""

from collections.abc import Sequence
from typing import Literal, cast, get_args

from tandem.actors.chat.request import Tool
from tandem.actors.errors import BadRequestError
from tandem.actors.settings import Coaching
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.evidence import COACHING
from tandem.api.conductor.lean import SMALL_PARAMETERS, Ration
from tandem.api.reading.tools import kind_of

HEADER = "X-Tandem-Coaching"

Level = Literal["off", "safe", "on"]


def coaching_level(setting: Coaching, caller: Caller, ration: Ration, tools: Sequence[Tool] = ()) -> Level:
    """Unasked, only a coding agent is coached: on other tools, some outside sets end worse than raw."""
    wanted = caller.headers.get(HEADER.lower(), ration.coaching or setting).strip().lower()
    if wanted not in get_args(Coaching):
        raise BadRequestError(f"The {HEADER} header takes auto, on, safe or off.", param=HEADER)
    is_a_coders = not tools or {"shell", "read", "edit"} <= set(map(kind_of, tools))
    return level_under(wanted, ration) if is_a_coders or wanted != "auto" else "off"


def level_under(wanted: str, ration: Ration) -> Level:
    if wanted in get_args(Level):
        return cast(Level, wanted)
    if ration.verdicts.get(COACHING) == "helps":
        return "on"
    return "safe" if 0 < ration.parameters < SMALL_PARAMETERS else "off"
