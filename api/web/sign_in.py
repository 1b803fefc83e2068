"""The dashboard's cookie, and the one-time code that start-up prints."""

import hmac
import secrets
import time

COOKIE = "tandem_admin"
COOKIE_MAX_AGE_S = 7 * 24 * 3600


class SignIn:
    """A cookie is signed with the admin token, so it outlives a restart and ends when the token changes."""

    def __init__(self, admin_token: str) -> None:
        self.admin_token = admin_token
        self.code = secrets.token_urlsafe(16)

    def redeem(self, code: str) -> bool:
        if right := hmac.compare_digest(code.encode(errors="replace"), self.code.encode()):
            self.code = secrets.token_urlsafe(16)
        return right

    def new_cookie(self) -> str:
        return self._signed(str(int(time.time()) + COOKIE_MAX_AGE_S))

    def accepts(self, cookie: str) -> bool:
        expiry = cookie.partition(".")[0]
        if not hmac.compare_digest(cookie.encode(), self._signed(expiry).encode()):
            return False
        return int(expiry) > time.time()

    def _signed(self, expiry: str) -> str:
        signature = hmac.new(self.admin_token.encode(), expiry.encode(), "sha256").hexdigest()
        return f"{expiry}.{signature}"
