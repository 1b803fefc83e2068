"""How much help a model gets: none, what cannot hurt a small one, or advice too."""

from collections.abc import Sequence
from typing import Literal, cast, get_args

from tandem.actors.chat.request import Tool
from tandem.actors.errors import BadRequestError
from tandem.actors.settings import Coaching
from tandem.api.checks.small.looks import SEARCHING, needs_an_id
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.evidence import COACHING
from tandem.api.conductor.lean import Ration
from tandem.api.reading.tools import kind_of, name_words

HEADER = "X-Tandem-Coaching"

Level = Literal["off", "safe", "on"]


def _are_a_coders(tools: Sequence[Tool]) -> bool:
    return {"shell", "read", "edit"} <= set(map(kind_of, tools))


def _find_and_change_rows(tools: Sequence[Tool]) -> bool:
    searches = [tool for tool in tools if name_words(tool.name) & SEARCHING and tool.properties]
    return bool(searches) and any(needs_an_id(tool) for tool in tools if tool not in searches)


def coaching_level(setting: Coaching, caller: Caller, ration: Ration, tools: Sequence[Tool] = ()) -> Level:
    """Unasked, a model is coached only on the kinds of tools on which that ends better than raw in every set."""
    wanted = caller.headers.get(HEADER.lower(), ration.coaching or setting).strip().lower()
    if wanted not in get_args(Coaching):
        raise BadRequestError(f"The {HEADER} header takes auto, on, safe or off.", param=HEADER)
    gains = not tools or _are_a_coders(tools) or _find_and_change_rows(tools)
    return level_under(wanted, ration) if gains or wanted != "auto" else "off"


def level_under(wanted: str, ration: Ration) -> Level:
    if wanted in get_args(Level):
        return cast(Level, wanted)
    if ration.verdicts.get(COACHING) == "helps":
        return "on"
    return "safe" if ration.is_small else "off"
