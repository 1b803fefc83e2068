"""How much help a model gets: none, what cannot hurt a small one, or advice too."""

from collections.abc import Mapping
from typing import cast, get_args

from tandem.actors.errors import BadRequestError
from tandem.actors.settings import Coaching
from tandem.api.checks.check import Check, Level
from tandem.api.checks.registry import CHECKS
from tandem.api.checks.small.looks import works_on_code
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.evidence import COACHING
from tandem.api.conductor.lean import Ration
from tandem.api.documents.profiles import GuardMode
from tandem.api.reading.ledger import Ledger

HEADER = "X-Tandem-Coaching"

# They act only on its other tools, such as an MCP server's, and are unmeasured there.
_NOT_IN_A_CODING_AGENT = {
    "ask_first",
    "led_change",
    "list_first",
    "look_it_up",
    "needs_source",
    "resume",
    "stray_change",
    "take_back",
    "widen",
    "worked_out",
}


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
    return "safe" if ration.is_small else "off"


async def checks_for(
    ledger: Ledger, modes: Mapping[str, GuardMode], level: Level, *, is_steered: bool, was_led: bool = False
) -> list[Check]:
    """Of those that are switched on. One that is set to `always` is for every chat."""
    is_for = {"all": True, "steered": is_steered, "small": level != "off", "coached": level == "on"}
    is_for["led"] = was_led and level == "safe"

    def is_due(check: Check) -> bool:
        if check.asks_the_user and ledger.request.tool_choice != "auto":
            return False  # a program that demands a call has nobody to answer a question
        if level == "off":
            return is_for[check.whom]
        if check.name in _NOT_IN_A_CODING_AGENT and works_on_code(ledger):
            return False
        if was_led and check.follows_a_lead:
            return True
        return is_for[check.whom] and (check.suits is None or bool(check.suits(ledger)))

    due = await ledger.settled(lambda: [name for name in modes if modes[name] == "always" or is_due(CHECKS[name])])
    acting = {name for name in due if modes[name] != "shadow"}
    return [CHECKS[name] for name in due if CHECKS[name].yields_to not in acting]
