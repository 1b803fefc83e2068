"""JSON from outside, read within limits."""

import re
from typing import Any

from pydantic_core import from_json

_HIGH = rb"\\u[dD][89abAB][0-9a-fA-F]{2}"
_LOW = rb"\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_HALF_A_PAIR = re.compile(rb"%s(?!%s)|%s(?<!%s%s)" % (_HIGH, _LOW, _LOW, _HIGH, _LOW))
MAX_MENDED_ESCAPES = 100_000  # mending holds the loop, for about a second in five million
_SET_ASIDE = b"\xff\xff"  # is in no UTF-8


def mend_surrogates(content: bytes) -> bytes:
    if b"\\ud" not in content and b"\\uD" not in content:
        return content
    # With the escaped backslashes out of the way, each one that is left begins an escape.
    mended = _HALF_A_PAIR.sub("\ufffd".encode(), content.replace(rb"\\", _SET_ASIDE))
    return mended.replace(_SET_ASIDE, rb"\\")


def read_json(content: bytes, *, allow_infinity: bool = False) -> Any:
    """Raises ValueError, also past 200 levels of nesting.

    Half a surrogate pair, from a cut text, is mended.
    """
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        return from_json(content, allow_inf_nan=allow_infinity)
    except ValueError as error:
        if "escape" not in str(error) or _SET_ASIDE in content:
            raise
        if content.count(b"\\ud") + content.count(b"\\uD") > MAX_MENDED_ESCAPES:
            raise ValueError(f"{error}, among more than {MAX_MENDED_ESCAPES} escaped surrogates") from None
        return from_json(mend_surrogates(content), allow_inf_nan=allow_infinity)
