"""Who sent a request: its client, and the profile that fits."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from tandem.actors.chat.request import ChatRequest
from tandem.actors.errors import BadRequestError
from tandem.api.documents.profiles import Client, Profiles
from tandem.packages.package import Capability

Mode = Literal["", "raw", "shadow", "fresh"]

UNKNOWN = "unknown"

_MODES: tuple[Mode, ...] = ("", "raw", "shadow", "fresh")


@dataclass(frozen=True, slots=True)
class Caller:
    origin: str  # the address by which it reached this server
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    backend_key: str | None = None  # its bearer token, if the owner has asked for that to be passed on
    id: str = ""  # no other caller is served from its chats
    account: str = ""  # whose sessions and memories it has; empty for the owner's

    @property
    def mode(self) -> Mode:
        wanted = self.headers.get("x-tandem", "").strip().lower()
        for mode in _MODES:
            if mode == wanted:
                return mode
        raise BadRequestError("The X-Tandem header takes raw, shadow or fresh.", param="X-Tandem")


def _shows(client: Client, caller: Caller, request: ChatRequest) -> bool:
    agent = caller.headers.get("user-agent", "").lower()
    if client.user_agent and agent.startswith(client.user_agent.lower()):
        return True
    if client.header and any(name.startswith(client.header.lower()) for name in caller.headers):
        return True
    if not client.tool_names:
        return False
    return set(client.tool_names) <= {tool.name for tool in request.tools}


def client_of(caller: Caller, request: ChatRequest, profiles: Profiles) -> str:
    for name, client in profiles.clients.items():
        if _shows(client, caller, request):
            return name
    return UNKNOWN


def profile_of(
    caller: Caller,
    client: str,
    has_tools: bool,
    can: Collection[Capability],
    profiles: Profiles,
) -> str:
    if caller.mode == "raw":
        return "raw"
    if wanted := caller.headers.get("x-tandem-profile", "").strip():
        if wanted not in profiles.profiles:
            message = f"There is no profile {wanted[:80]!r}; there are {', '.join(profiles.profiles)}."
            raise BadRequestError(message, param="X-Tandem-Profile")
        return wanted
    abilities = set(can)
    for rule in profiles.rules:
        abilities_fit = abilities.issuperset(rule.can) and abilities.isdisjoint(rule.cannot)
        if abilities_fit and rule.client in (None, client) and rule.has_tools in (None, has_tools):
            return rule.profile
    return profiles.default
