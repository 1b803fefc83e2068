"""Has a template print a given date for today's. Transformers lets only plain data into it, so no other clock."""

import re
from datetime import datetime
from functools import lru_cache

from tandem.actors.chat import Json

_CLOCK_CALL = re.compile(r"""\bstrftime_now\(\s*(["'])([^"'\\\n]+)\1\s*\)""")


def with_date(source: str, date: datetime) -> Json:
    """Arguments for `apply_chat_template`."""
    reworded, formats = _reading_dates(source)
    return {"chat_template": reworded, "chat_dates": {form: date.strftime(form) for form in formats}}


@lru_cache(maxsize=16)
def _reading_dates(source: str) -> tuple[str, tuple[str, ...]]:
    formats = tuple(call[2] for call in _CLOCK_CALL.finditer(source))
    return _CLOCK_CALL.sub(r"chat_dates[\1\2\1]", source), formats
