"""Which guards a turn has."""

from tandem.actors.chat import ChatRequest
from tandem.actors.errors import BadRequestError
from tandem.api.conductor.caller import Caller
from tandem.api.conductor.words import side_request
from tandem.api.documents.guards import GuardMode, GuardModes
from tandem.api.documents.profiles import Profiles

_OFF_HEADER = "X-Tandem-Guards-Off"


def guard_modes(request: ChatRequest, caller: Caller, profile_name: str, profiles: Profiles) -> dict[str, GuardMode]:
    """Those that are not off. A worker has the guards of the profile `worker`, or else of `tools`."""
    switched_off = _switched_off(caller)
    if not request.callable_tools or request.response_schema or request.ignore_eos:
        return {}
    if caller.mode == "raw" or profile_name == "raw" or request.messages[-1].role == "assistant":
        return {}
    if side_request(request):
        return {}
    profile = profiles.profiles.get(profile_name) or profiles.profiles.get("tools")
    modes = dict(profile.guards if profile else GuardModes())
    modes = {name: mode for name, mode in modes.items() if mode != "off" and name not in switched_off}
    if caller.mode == "shadow" or (profile and profile.shadow):
        return dict.fromkeys(modes, "shadow")
    return modes


def _switched_off(caller: Caller) -> set[str]:
    names = set(caller.headers.get(_OFF_HEADER.lower(), "").replace(",", " ").split())
    if unknown := names - GuardModes.model_fields.keys():
        message = f"There is no guard {min(unknown)[:80]!r}; there are {', '.join(GuardModes.model_fields)}."
        raise BadRequestError(message, param=_OFF_HEADER)
    return names
