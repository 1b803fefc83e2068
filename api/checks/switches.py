"""Which checks a turn has switched on."""

from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import BadRequestError
from tandem.api.checks.registry import CHECKS
from tandem.api.conductor.caller import Caller
from tandem.api.documents.profiles import GuardMode, Profile, Profiles
from tandem.api.reading.side_requests import side_request

_OFF_HEADER = "X-Tandem-Guards-Off"


def guarding_profile(name: str, profiles: Profiles) -> Profile:
    """A worker has the profile `worker`, or else `tools`."""
    return profiles.profiles.get(name) or profiles.profiles.get("tools") or Profile()


def guard_modes(request: ChatRequest, caller: Caller, profile_name: str, profiles: Profiles) -> dict[str, GuardMode]:
    """Those that are not off."""
    off = set(caller.headers.get(_OFF_HEADER.lower(), "").replace(",", " ").split())
    if unknown := off - CHECKS.keys():
        message = f"There is no guard {min(unknown)[:80]!r}; there are {', '.join(CHECKS)}."
        raise BadRequestError(message, param=_OFF_HEADER)
    if not request.callable_tools or request.ignore_eos or request.messages[-1].role == "assistant":
        return {}
    if caller.mode == "raw" or profile_name == "raw":
        return {}
    if side_request(request):  # a summary needs no help and claims nothing, but a call in it would run
        off |= {name for name, one in CHECKS.items() if one.whom != "all" or not one.judge or one.holds_words}
    profile = guarding_profile(profile_name, profiles)
    modes: dict[str, GuardMode] = {
        name: mode for name in CHECKS if name not in off and (mode := profile.guards.get(name, "on")) != "off"
    }
    return dict.fromkeys(modes, "shadow") if caller.mode == "shadow" or profile.shadow else modes
