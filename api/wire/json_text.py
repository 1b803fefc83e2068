"""JSON from outside, read within limits."""

import re
from typing import Any

from pydantic_core import from_json

_ESCAPE = re.compile(
    rb"\\(?:ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2})|.)", re.IGNORECASE | re.DOTALL
)


def _mended(escape: re.Match[bytes]) -> bytes:
    if escape[1]:
        return rb"\ufffd"
    return escape[0]


def mend_surrogates(content: bytes) -> bytes:
    if b"\\ud" not in content and b"\\uD" not in content:
        return content
    return _ESCAPE.sub(_mended, content)


def read_json(content: bytes, *, allow_infinity: bool = False) -> Any:
    """Raises ValueError, also past 200 levels of nesting.

    Half a surrogate pair, from a cut text, is mended.
    """
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        return from_json(content, allow_inf_nan=allow_infinity)
    except ValueError:
        return from_json(mend_surrogates(content), allow_inf_nan=allow_infinity)
