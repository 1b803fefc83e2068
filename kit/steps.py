"""The steps of a page check: reading them, and carrying them out with real input."""

from __future__ import annotations

import json
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tandem.kit.chrome import Tab
from tandem.kit.exits import CannotRunError, short

STEP_FORMS = (
    "click:SELECTOR, click:text=Label, key:Name[*ms], type:SELECTOR=text, wait:MS, read:JS, expect:JS, shot:NAME"
)

_FIND_S = 2.0
_EXPECT_S = 1.0
_ANSWER_S = 10.0
# The field is there; on a machine that the model keeps busy, its first use takes seconds.
_FILL_MS = 8_000
_MIN_HOLD_MS = 50  # a few frames, or a game that polls the keyboard misses the key
_FILLED_INPUTS = ("range", "color", "date", "time", "month", "datetime-local")
_CLICK_OBSTACLE = re.compile(r"<[^\n]*intercepts pointer events|element is not enabled|element is outside[^\n]*")
_MAX_VALUE_CHARS = 1_000
_KEY_NAMES = {
    "left": "ArrowLeft",
    "right": "ArrowRight",
    "up": "ArrowUp",
    "down": "ArrowDown",
    "esc": "Escape",
    "ctrl": "Control",
    "return": "Enter",
}
_PROPER_KEY_NAMES = (*_KEY_NAMES.values(), "Space", "Tab", "Backspace", "Delete", "Shift")
_KEY_NAMES.update({name.lower(): name for name in _PROPER_KEY_NAMES})
_CONTROLS = """() =>
  [...document.querySelectorAll('button, a[href], input, select, textarea, summary, [role=button], [onclick]')]
  .filter(e => e.checkVisibility()).slice(0, 12).map(e => {
    const tag = e.localName, text = (e.innerText || '').trim().slice(0, 30);
    if (e.id) return '#' + CSS.escape(e.id) + (text && tag !== 'select' ? ` "${text}"` : '');
    return e.name ? `${tag}[name=${e.name}]` : text ? `text=${text}`
      : tag + [...e.classList].map(c => '.' + c).join('');
  })"""


class StepFailedError(Exception):
    pass


@dataclass(frozen=True)
class Step:
    written: str
    verb: str
    target: str
    text: str = ""  # what to type
    ms: int = 0


def key_name(name: str) -> str:
    return "+".join(_KEY_NAMES.get(part.lower(), part) for part in name.split("+"))


def _split_typing(rest: str) -> tuple[str, str] | None:
    """At the first `=` that is outside the selector's brackets and quotes."""
    depth = 0
    quote = ""
    for place, char in enumerate(rest):
        if quote:
            if char == quote:
                quote = ""
        elif char in "\"'" and depth:
            quote = char
        elif char == "=" and not depth and rest[:place] != "text":
            return rest[:place], rest[place + 1 :]
        elif char in "[(":
            depth += 1
        elif char in "])":
            depth = max(0, depth - 1)
    return None


def parse_step(written: str) -> Step:
    verb, _, rest = written.partition(":")
    verb = verb.strip().lower()
    target = rest.strip()
    if verb in ("click", "read", "expect") and target:
        return Step(written, verb, target)
    if verb == "type" and (parts := _split_typing(rest)):
        selector, text = parts
        if selector.strip():
            return Step(written, verb, selector.strip(), text=text)
    if verb == "key" and (held := re.fullmatch(r"(\S+?)(?:\*([0-9]{1,6})(?:ms)?)?", target)):
        return Step(written, verb, key_name(held[1]), ms=int(held[2] or 0))
    if verb == "wait" and (waited := re.fullmatch(r"([0-9]{1,6})(?:ms)?", target)):
        return Step(written, verb, "", ms=int(waited[1]))
    if verb == "shot" and re.fullmatch(r"\w[\w .-]{0,63}", target):
        return Step(written, verb, target.removesuffix(".png"))
    raise CannotRunError(f"The step {short(written, 80)!r} cannot be read. Steps are: {STEP_FORMS}.")


def screenshot(tab: Tab, path: Path, timeout_s: float) -> str:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")
    except OSError as error:
        problem = f"{path} cannot be written ({error.strerror}): choose another --shots folder."
        raise CannotRunError(problem) from None
    path.write_bytes(tab.do(tab.page.screenshot(), timeout_s))
    return str(path)


class Stepper:
    def __init__(self, tab: Tab, shots: Path, deadline: float) -> None:
        self._tab = tab
        self._page = tab.page
        self._shots = shots
        self._deadline = deadline

    def take(self, step: Step) -> Any:
        """Returns the step's value. Raises StepFailedError, TimeoutError, or Playwright's error."""
        return getattr(self, f"_{step.verb}")(step)

    def _left_s(self) -> float:
        return min(_ANSWER_S, self._deadline - time.monotonic())

    def _do(self, call: Any) -> Any:
        return self._tab.do(call, self._left_s())

    def _locators(self, selector: str, *, to_type: bool) -> list[Any]:
        """The best first: a heading may have the same words as its button."""
        page = self._page
        if not selector.startswith("text="):
            return [page.locator(selector)]
        label = selector.removeprefix("text=").strip("\"'")
        field = page.get_by_label(label).or_(page.get_by_placeholder(label))
        if to_type:
            return [field]
        button = page.get_by_role("button", name=label, exact=True)
        link = page.get_by_role("link", name=label, exact=True)
        similar_button = page.get_by_role("button", name=label)
        return [button.or_(link), similar_button, page.locator(selector), field]

    def _find(self, selector: str, *, to_type: bool = False) -> Any:
        locators = self._locators(selector, to_type=to_type)
        until = time.monotonic() + _FIND_S
        while time.monotonic() < until:
            for locator in locators:
                visible = locator.filter(visible=True)
                if self._do(visible.count()):
                    return visible.first
            self._tab.pause(0.05)
        cause = "is hidden" if self._do(locators[-1].count()) else "matches nothing"
        controls = ", ".join(self._do(self._page.evaluate(_CONTROLS))) or "none"
        raise StepFailedError(f"{short(selector, 60)} {cause}. The controls are: {controls}")

    def _click(self, step: Step) -> None:
        control = self._find(step.target)
        try:
            self._do(control.click(timeout=_FIND_S * 1000))
        except Exception as error:
            if cause := _CLICK_OBSTACLE.search(str(error)):
                raise StepFailedError(f"it cannot be clicked: {short(cause[0], 160)}") from None
            if "not stable" not in str(error):
                raise
            self._do(control.click(force=True))  # a button that pulses for ever is still a button

    def _type(self, step: Step) -> None:
        control = self._find(step.target, to_type=True)
        kind = self._do(control.evaluate("e => e.localName === 'select' ? 'select' : e.type"))
        if kind == "select":
            self._do(control.select_option(step.text, timeout=_FILL_MS))
        elif kind in _FILLED_INPUTS or len(step.text) > 200:
            self._do(control.fill(step.text, timeout=_FILL_MS))
        else:
            self._do(control.clear(timeout=_FILL_MS))
            self._do(control.press_sequentially(step.text))

    def _key(self, step: Step) -> None:
        self._check_time(step.ms)
        press = self._page.keyboard.press(step.target, delay=max(step.ms, _MIN_HOLD_MS))
        self._tab.do(press, self._left_s() + step.ms / 1000)

    def _wait(self, step: Step) -> None:
        self._check_time(step.ms)
        self._tab.pause(step.ms / 1000)

    def _check_time(self, ms: int) -> None:
        if ms / 1000 > self._deadline - time.monotonic():
            raise StepFailedError("it would pass --timeout")

    def _read(self, step: Step) -> Any:
        value = self._do(self._page.evaluate(step.target))
        written = json.dumps(value, default=str, ensure_ascii=False)
        if len(written) > _MAX_VALUE_CHARS:
            return short(written, _MAX_VALUE_CHARS)
        return json.loads(written, parse_constant=str)

    def _expect(self, step: Step) -> Any:
        until = time.monotonic() + _EXPECT_S  # what a click sets off may take a moment
        while True:
            try:
                value = self._read(step)
                if value not in (None, False, "", "NaN"):
                    return value
                cause = f"it is {short(value) or 'empty'}"
            except TimeoutError:
                raise
            except Exception as error:
                cause = first_words_of(error)
            if time.monotonic() >= until:
                raise StepFailedError(cause)
            self._tab.pause(0.1)

    def _shot(self, step: Step) -> str:
        return screenshot(self._tab, self._shots / f"{step.target}.png", self._left_s())


def first_words_of(error: Exception) -> str:
    return short(re.sub(r"^\w+\.\w+: ", "", str(error).partition("\n")[0]), 500)
