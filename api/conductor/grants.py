"""The token in `{tandem_url}`, which lets a model's scripts reach a few routes without the key."""

import hashlib
import secrets

GRANTED_ROUTES = ("/v1/library", "/v1/laya", "/v1/memory")
_SECRET_BYTES = 12


def new_grant(account: str) -> str:
    return secrets.token_hex(_SECRET_BYTES) + account


def account_in(token: str) -> str:
    """Whose memories it opens. The digest covers this part too."""
    return token[2 * _SECRET_BYTES :]


def grant_digest(api_key: str, token: str) -> str:
    """The key is a part of it, so a new key ends each token until its session is replayed."""
    return hashlib.sha256(f"{api_key}\0{token}".encode(errors="replace")).hexdigest()
