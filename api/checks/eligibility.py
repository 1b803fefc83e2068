"""Whether a model is coached."""

from tandem.actors.errors import BadRequestError
from tandem.actors.settings import Coaching
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.evidence import COACHING
from tandem.api.conductor.lean import SMALL_PARAMETERS, Ration

HEADER = "X-Tandem-Coaching"


def is_coached(setting: Coaching, caller: Caller, ration: Ration) -> bool:
    wanted = caller.headers.get(HEADER.lower(), ration.coaching or setting).strip().lower()
    if wanted not in ("auto", "on", "off"):
        raise BadRequestError(f"The {HEADER} header takes auto, on or off.", param=HEADER)
    return is_coached_under(wanted, ration)


def is_coached_under(wanted: str, ration: Ration) -> bool:
    if wanted != "auto":
        return wanted == "on"
    verdict = ration.verdicts.get(COACHING)
    return verdict == "helps" or (verdict != "hurts" and 0 < ration.parameters < SMALL_PARAMETERS)
