"""The guard on a date that a model has worked out from the user's "Thursday" or "tomorrow"."""

import contextlib
import re
from collections.abc import Iterable
from datetime import date, timedelta

from tandem.api.guards import wording
from tandem.api.guards.situation import Situation
from tandem.api.guards.verdict import AskAgain, Proposal, Verdict

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_FROM_TODAY = {"day after tomorrow": 2, "tomorrow": 1, "today": 0, "yesterday": -1}
_NAMED_DAY = re.compile(rf"\b(?:{'|'.join((*_WEEKDAYS, *_DAYS_FROM_TODAY))})\b")
_COUNTS_FROM_IT = re.compile(r"\b(?:days?|weeks?|months?|years?|before|after|since|until|last)\b|\d(?:st|nd|rd|th)\b")
_DATE = re.compile(r"\b20\d\d-\d\d-\d\d")
_TODAY = re.compile(rf"\b(?:today|date)\b[^\n\d]{{0,30}}({_DATE.pattern})", re.IGNORECASE)


def _dates(texts: Iterable[str]) -> list[date]:
    dates = []
    for text in texts:
        with contextlib.suppress(ValueError):
            dates.append(date.fromisoformat(text))
    return dates


def _today(situation: Situation) -> date | None:
    """The client's, since the server's clock may be in another zone."""
    systems = (wording.readable(message.text) for message in situation.request.messages if message.role == "system")
    return next(iter(_dates(_TODAY.findall("\n".join(systems)))), None)


def _named_day(task: str) -> str | None:
    """If it is the only one, and the task gives no other way to a date."""
    days = set(_NAMED_DAY.findall(task))
    if len(days) != 1 or _DATE.search(task) or _COUNTS_FROM_IT.search(_NAMED_DAY.sub("", task)):
        return None
    return str(days.pop())


def wrong_date(situation: Situation, proposal: Proposal) -> Verdict:
    calls = [call for call in proposal.calls if situation.kinds.get(call.name) in ("look", "other")]
    given = _dates(text for call in calls for text in _DATE.findall(wording.readable(call.arguments)))
    if len(set(given)) != 1 or any(str(given[0]) in step.result for step in situation.steps):
        return None
    day, today = _named_day(situation.task.lower()), _today(situation)
    if day is None or today is None:
        return None
    if day in _WEEKDAYS:
        meant = today + timedelta((_WEEKDAYS.index(day) - today.weekday()) % 7)
        is_right = given[0].weekday() == meant.weekday()  # it may be a later one
    else:
        meant = today + timedelta(_DAYS_FROM_TODAY[day])
        is_right = given[0] == meant
    if is_right:
        return None
    return AskAgain(f"That date is wrong. {day.capitalize()} is {meant}.", True, tuple(call.name for call in calls))
