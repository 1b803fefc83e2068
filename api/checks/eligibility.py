"""How much help a model gets: none, what cannot hurt a small one, or advice too."""

from collections.abc import Mapping, Sequence
from typing import Literal, cast, get_args

from tandem.actors.chat.request import Tool
from tandem.actors.errors import BadRequestError
from tandem.actors.settings import Coaching
from tandem.api.checks.check import Check
from tandem.api.checks.registry import CHECKS
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.evidence import COACHING
from tandem.api.conductor.lean import Ration
from tandem.api.documents.profiles import GuardMode
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.tools import kind_of

HEADER = "X-Tandem-Coaching"

Level = Literal["off", "safe", "on"]

# They act on tools for records, and are unmeasured beside a coding agent's.
_FOR_RECORDS = ("ask_first", "look_it_up", "needs_source", "stray_change", "take_back", "widen", "worked_out")


def _wanted(setting: Coaching, caller: Caller, ration: Ration) -> str:
    wanted = caller.headers.get(HEADER.lower(), ration.coaching or setting).strip().lower()
    if wanted not in get_args(Coaching):
        raise BadRequestError(f"The {HEADER} header takes auto, on, safe or off.", param=HEADER)
    return wanted


def coaching_level(
    setting: Coaching, caller: Caller, ration: Ration, tools: Sequence[Tool] = (), *, is_spoken: bool = False
) -> Level:
    """Unasked, only a coding agent or a voice assistant is coached. Elsewhere some set ends worse than raw."""
    wanted = _wanted(setting, caller, ration)
    gains = not tools or is_spoken or {"shell", "read", "edit"} <= set(map(kind_of, tools))
    return level_under(wanted, ration) if gains or wanted != "auto" else "off"


def checks_not_asked_for(
    setting: Coaching, caller: Caller, ration: Ration, level: Level, *, is_spoken: bool
) -> set[str]:
    """Those that stay out unless their switch is `always`."""
    if level == "off":
        return {name for name, check in CHECKS.items() if check.needs_coaching_if_small and ration.is_small}
    return set(_FOR_RECORDS) if _wanted(setting, caller, ration) == "auto" and not is_spoken else set()


def level_under(wanted: str, ration: Ration) -> Level:
    if wanted in get_args(Level):
        return cast(Level, wanted)
    if ration.verdicts.get(COACHING) == "helps":
        return "on"
    return "safe" if ration.is_small else "off"


async def checks_for(
    ledger: Ledger, modes: Mapping[str, GuardMode], level: Level, *, is_steered: bool, was_led: bool = False
) -> list[Check]:
    """Of those that are switched on. One that is set to `always` is for every chat."""
    is_for = {"all": True, "steered": is_steered, "small": level != "off", "coached": level == "on"}

    def is_due(check: Check) -> bool:
        if check.asks_the_user and ledger.request.tool_choice != "auto":
            return False  # a program that demands a call has nobody to answer a question
        if was_led and level != "off" and check.follows_a_lead and check.follows_a_lead(ledger):
            return True
        return is_for[check.whom] and (check.suits is None or bool(check.suits(ledger)))

    due = await ledger.settled(lambda: [name for name in modes if modes[name] == "always" or is_due(CHECKS[name])])
    acting = {name for name in due if modes[name] != "shadow"}
    return [CHECKS[name] for name in due if CHECKS[name].yields_to not in acting]
