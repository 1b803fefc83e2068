"""The dashboard's cookie, and the one-time code that start-up prints."""

import hashlib
import hmac
import secrets
import time

from cachetools import LRUCache

COOKIE = "tandem_admin"
COOKIE_MAX_AGE_S = 7 * 24 * 3600

_MAX_COOKIES = 256


class SignIn:
    """Cookies are known only to this process, so each ends with Sign out, a restart or its age."""

    def __init__(self, admin_token: str) -> None:
        self.admin_token = admin_token
        self.code = secrets.token_urlsafe(16)
        self._expiries: LRUCache[bytes, float] = LRUCache(_MAX_COOKIES)

    def redeem(self, code: str) -> bool:
        if right := hmac.compare_digest(code.encode(errors="replace"), self.code.encode()):
            self.code = secrets.token_urlsafe(16)
        return right

    def new_cookie(self) -> str:
        cookie = secrets.token_urlsafe(32)
        self._expiries[_digest(cookie)] = time.time() + COOKIE_MAX_AGE_S
        return cookie

    def accepts(self, cookie: str) -> bool:
        return self._expiries.get(_digest(cookie), 0) > time.time()

    def end(self, cookie: str) -> None:
        self._expiries.pop(_digest(cookie), None)


def _digest(cookie: str) -> bytes:
    """So that the time a lookup takes says nothing of a cookie."""
    return hashlib.sha256(cookie.encode(errors="replace")).digest()
