"""Finds the control that a step names: in the page, its frames, or a tab that it has opened."""

from __future__ import annotations

import contextlib
import re
import time
from typing import Any

from tandem.kit.exits import CannotRunError, short
from tandem.kit.tab import Tab

_FIND_S = 2.0
_MIN_SEARCHES = 8  # on a busy machine, one may take all of that time
_SEARCH_S = 10.0
_MAX_FRAMES = 16
_CONTROLS = """() =>
  [...document.querySelectorAll('button, a[href], input, select, textarea, summary, [role=button], [onclick]')]
  .filter(e => e.checkVisibility()).slice(0, 12).map(e => {
    const tag = e.localName, text = (e.innerText || '').trim().slice(0, 30);
    if (e.id) return '#' + CSS.escape(e.id) + (text && tag !== 'select' ? ` "${text}"` : '');
    return e.name ? `${tag}[name=${e.name}]` : text ? `text=${text}`
      : tag + [...e.classList].map(c => '.' + c).join('');
  })"""


class NoControlError(Exception):
    pass


def _locators(frame: Any, selector: str, *, to_type: bool) -> list[Any]:
    """The best first: exact words before similar ones, and a button before a heading with its words."""
    if not selector.startswith("text="):
        return [frame.locator(selector)]
    label = selector.removeprefix("text=").strip("\"'")
    exact_field = frame.get_by_label(label, exact=True).or_(frame.get_by_placeholder(label, exact=True))
    similar_field = frame.get_by_label(label).or_(frame.get_by_placeholder(label))
    # "Name:" and "name *" are the label Name, which "Username" is not.
    words = re.compile(rf"^\W*{re.escape(label)}\W*$", re.IGNORECASE)
    same_field = frame.get_by_label(words).or_(frame.get_by_placeholder(words))
    if to_type:
        return [exact_field, same_field, similar_field]
    return [
        frame.get_by_role("button", name=label, exact=True).or_(frame.get_by_role("link", name=label, exact=True)),
        frame.get_by_role("button", name=words).or_(frame.get_by_role("link", name=words)),
        same_field.and_(frame.locator("[type=checkbox], [type=radio]")),
        frame.get_by_role("button", name=label),
        frame.get_by_text(label, exact=True),
        frame.locator(selector),
        similar_field,
    ]


def _frames(tab: Tab) -> list[Any]:
    pages = [tab.page, *reversed(tab.page.context.pages[1:])]
    return [frame for page in pages for frame in page.frames][:_MAX_FRAMES]


def _count(tab: Tab, frame: Any, locator: Any) -> int:
    try:
        return int(tab.do(locator.count(), _SEARCH_S))
    except (TimeoutError, CannotRunError):
        raise
    except Exception:
        if frame is tab.page.main_frame:
            raise
        return 0  # the frame has gone


def find_control(tab: Tab, selector: str, *, to_type: bool = False) -> Any:
    until = time.monotonic() + _FIND_S
    searches = 0
    while True:
        frames = _frames(tab)
        ranks = list(zip(*(_locators(frame, selector, to_type=to_type) for frame in frames)))
        candidates = [pair for rank in ranks for pair in zip(frames, rank)]
        for frame, locator in candidates:
            visible = locator.filter(visible=True)
            if _count(tab, frame, visible):
                return visible.first
        searches += 1
        if searches >= _MIN_SEARCHES and time.monotonic() >= until:
            break
        tab.pause(0.05)
    cause = "is hidden" if any(_count(tab, *candidate) for candidate in candidates) else "matches nothing"
    raise NoControlError(f"{short(selector, 60)} {cause}. The controls are: {_listed(tab)}")


def _listed(tab: Tab) -> str:
    controls = []
    for frame in _frames(tab):
        with contextlib.suppress(Exception):
            controls += tab.do(frame.evaluate(_CONTROLS), _SEARCH_S)
    return ", ".join(controls[:12]) or "none"
