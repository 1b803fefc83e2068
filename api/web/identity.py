"""Whose a request is: its credential, together with the user id that it sends."""

import contextlib
import hashlib
import hmac
import json
from collections.abc import Mapping

from tandem.actors.chat.request import Json
from tandem.actors.settings import Settings

_USER_FIELDS = ("user", "safety_identifier", "cache_salt")
_USER_HEADER = "x-openwebui-user-id"


def same_secret(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def key_name(credential: str, settings: Settings) -> str | None:
    """Empty for TANDEM_API_KEY, and None for what is no key of this server's."""
    keys = {"": settings.api_key, **settings.api_keys}
    return next((name for name, key in keys.items() if key and same_secret(credential, key.get_secret_value())), None)


def _without_session(user_id: object) -> object:
    """Claude Code's is a JSON object, with the person's ids beside one that changes with every chat."""
    with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
        fields = json.loads(str(user_id))
        return f"{fields['device_id']}/{fields['account_uuid']}"
    return user_id


def user_ids(fields: Json, headers: Mapping[str, str]) -> list[str]:
    """`fields` are a chat's body, or a query's parameters."""
    found = [*map(fields.get, _USER_FIELDS), headers.get(_USER_HEADER)]
    if isinstance(metadata := fields.get("metadata"), dict):
        found.append(_without_session(metadata.get("user_id")))
    return sorted({str(user_id) for user_id in found if user_id not in (None, "")})


def _digest(credential: str, users: list[str]) -> str:
    if not credential and not users:
        return ""
    return hashlib.sha256(json.dumps([credential, users]).encode()).hexdigest()[:32]


def account_of(credential: str, users: list[str], settings: Settings) -> str:
    """Empty for the owner. It outlasts a change of key, and a credential that nothing checks is no part of it."""
    return _digest(key_name(credential, settings) or "", users)


def caller_id(credential: str, users: list[str], settings: Settings) -> str:
    """Without a key of its own, the server still keeps apart the chats of clients that send different ones."""
    if settings.api_key:
        return account_of(credential, users, settings)
    return _digest(credential, users)
