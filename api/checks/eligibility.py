"""How much help a model gets: none, what cannot hurt a small one, or advice too."""

from collections.abc import Sequence
from typing import Literal, cast, get_args

from tandem.actors.chat.request import Tool
from tandem.actors.errors import BadRequestError
from tandem.actors.settings import Coaching
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.evidence import COACHING
from tandem.api.conductor.lean import Ration
from tandem.api.reading.tools import kind_of

HEADER = "X-Tandem-Coaching"

Level = Literal["off", "safe", "on"]

# They act only on tools for records, which a coding agent may have too, and some read English words in their names.
_FOR_RECORDS = frozenset({"ask_first", "look_it_up", "needs_source", "take_back", "widen", "worked_out"})


def _are_a_coders(tools: Sequence[Tool]) -> bool:
    return {"shell", "read", "edit"} <= set(map(kind_of, tools))


def _wanted(setting: Coaching, caller: Caller, ration: Ration) -> str:
    wanted = caller.headers.get(HEADER.lower(), ration.coaching or setting).strip().lower()
    if wanted not in get_args(Coaching):
        raise BadRequestError(f"The {HEADER} header takes auto, on, safe or off.", param=HEADER)
    return wanted


def checks_not_asked_for(setting: Coaching, caller: Caller, ration: Ration) -> frozenset[str]:
    """Those that no level includes unless somebody has chosen it."""
    return _FOR_RECORDS if _wanted(setting, caller, ration) == "auto" else frozenset()


def coaching_level(setting: Coaching, caller: Caller, ration: Ration, tools: Sequence[Tool] = ()) -> Level:
    """Unasked, a model is coached only on a coding agent's tools, where that ends better than raw in every set."""
    wanted = _wanted(setting, caller, ration)
    gains = not tools or _are_a_coders(tools)
    return level_under(wanted, ration) if gains or wanted != "auto" else "off"


def level_under(wanted: str, ration: Ration) -> Level:
    if wanted in get_args(Level):
        return cast(Level, wanted)
    if ration.verdicts.get(COACHING) == "helps":
        return "on"
    return "safe" if ration.is_small else "off"
