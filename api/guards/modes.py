"""Which guards a turn has."""

from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import BadRequestError
from tandem.api.conductor.caller import Caller
from tandem.api.documents.guards import RETIRED, GuardMode, GuardModes
from tandem.api.documents.profiles import Profile, Profiles
from tandem.api.facts.words import side_request

_OFF_HEADER = "X-Tandem-Guards-Off"


def guarding_profile(name: str, profiles: Profiles) -> Profile:
    """A worker has the profile `worker`, or else `tools`."""
    return profiles.profiles.get(name) or profiles.profiles.get("tools") or Profile()


def guard_modes(request: ChatRequest, caller: Caller, profile_name: str, profiles: Profiles) -> dict[str, GuardMode]:
    """Those that are not off."""
    switched_off = _switched_off(caller)
    if not request.callable_tools or request.ignore_eos or request.messages[-1].role == "assistant":
        return {}
    if caller.mode == "raw" or profile_name == "raw" or side_request(request):
        return {}
    profile = guarding_profile(profile_name, profiles)
    modes = {name: mode for name, mode in profile.guards if mode != "off" and name not in switched_off}
    if caller.mode == "shadow" or profile.shadow:
        return dict.fromkeys(modes, "shadow")
    return modes


def _switched_off(caller: Caller) -> set[str]:
    names = set(caller.headers.get(_OFF_HEADER.lower(), "").replace(",", " ").split())
    if unknown := names - GuardModes.model_fields.keys() - RETIRED:
        message = f"There is no guard {min(unknown)[:80]!r}; there are {', '.join(GuardModes.model_fields)}."
        raise BadRequestError(message, param=_OFF_HEADER)
    return names
