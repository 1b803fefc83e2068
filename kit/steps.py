"""The steps of a page check: reading them, and carrying them out with real input."""

from __future__ import annotations

import asyncio
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tandem.kit.controls import find_control
from tandem.kit.exits import CannotRunError, short
from tandem.kit.tab import Tab

STEP_FORMS = (
    "click:SELECTOR, click:text=Label, key:Name[*ms], type:SELECTOR=text, wait:MS, read:JS, expect:JS, shot:NAME"
)

_EXPECT_S = 1.0
_MIN_EXPECT_TRIES = 5
_ANSWER_S = 10.0
_READY_MS = 2_000
_MIN_HOLD_MS = 50  # a few frames, or a game that polls the keyboard misses the key
_FILLED_INPUTS = ("range", "color", "date", "time", "month", "datetime-local")
_OBSTACLE = re.compile(
    r"<[^\n]*intercepts pointer events|element is (?:not (?:enabled|editable|visible|stable)|outside[^\n]*)"
    r"|did not find some options"
)
_NEEDS_A_FUNCTION = re.compile(r"\b(?:await|return)\b")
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
    path.write_bytes(tab.do(tab.page.screenshot(timeout=0), timeout_s))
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

    def _do(self, call: Any) -> Any:
        return self._tab.do(call, _ANSWER_S)

    def _obstacle_to(self, action: Callable[[int], Any]) -> str:
        """Tries an action that can be repeated, for ever longer while Playwright can name nothing in its way."""
        timeout_ms = _READY_MS
        while True:
            try:
                self._do(action(timeout_ms))
            except Exception as error:
                if obstacle := _OBSTACLE.search(str(error)):
                    return short(obstacle[0], 160)
                if "ms exceeded" not in str(error):
                    raise
                timeout_ms *= 2
            else:
                return ""

    def _click(self, step: Step) -> None:
        control = find_control(self._tab, step.target)
        obstacle = self._obstacle_to(lambda ms: control.click(trial=True, timeout=ms))
        if obstacle and "not stable" not in obstacle:  # a button that pulses for ever is still a button
            raise StepFailedError(f"it cannot be clicked: {obstacle}")
        self._do(control.click(force=True, timeout=0))

    def _type(self, step: Step) -> None:
        control = find_control(self._tab, step.target, to_type=True)
        kind = self._do(control.evaluate("e => e.localName === 'select' ? 'select' : e.type", timeout=0))
        is_typed = kind != "select" and kind not in _FILLED_INPUTS and len(step.text) <= 200
        enter = control.select_option if kind == "select" else control.fill
        if obstacle := self._obstacle_to(lambda ms: enter("" if is_typed else step.text, timeout=ms)):
            raise StepFailedError(f"it cannot be filled: {obstacle}")
        if is_typed:
            self._do(control.press_sequentially(step.text, timeout=0))

    def _key(self, step: Step) -> None:
        self._check_time(step.ms)
        press = self._page.keyboard.press(step.target, delay=max(step.ms, _MIN_HOLD_MS))
        self._tab.do(press, _ANSWER_S + step.ms / 1000)

    def _wait(self, step: Step) -> None:
        self._check_time(step.ms)
        self._tab.pause(step.ms / 1000)

    def _check_time(self, ms: int) -> None:
        if ms / 1000 > self._deadline - time.monotonic():
            raise CannotRunError(f"A step of {ms} ms would pass --timeout: shorten it, or give a larger --timeout.")

    async def _unsettled(self) -> str:
        """A page that answers something else is not slow."""
        try:
            await asyncio.wait_for(self._page.evaluate("1"), 1)
        except asyncio.TimeoutError:
            return ""
        return "the step's promise is never settled"

    def _evaluate(self, script: str) -> Any:
        forms = [script]
        if _NEEDS_A_FUNCTION.search(script):
            forms += [f"async () => (\n{script.rstrip('; ')}\n)", f"async () => {{\n{script}\n}}"]
        for form in forms[:-1]:
            try:
                return self._tab.do(self._page.evaluate(form), _ANSWER_S, self._unsettled)
            except Exception as error:
                if "SyntaxError" not in str(error):
                    raise
        return self._tab.do(self._page.evaluate(forms[-1]), _ANSWER_S, self._unsettled)

    def _read(self, step: Step) -> Any:
        value = self._evaluate(step.target)
        written = json.dumps(value, default=str, ensure_ascii=False)
        if len(written) > _MAX_VALUE_CHARS:
            return short(written, _MAX_VALUE_CHARS)
        return json.loads(written, parse_constant=str)

    def _expect(self, step: Step) -> Any:
        until = time.monotonic() + _EXPECT_S  # what a click sets off may take a moment
        tries = 0
        while True:
            tries += 1
            try:
                value = self._read(step)
                if value not in (None, False, "", "NaN"):
                    return value
                cause = f"it is {short(value) or 'empty'}"
            except (TimeoutError, CannotRunError):
                raise
            except Exception as error:
                cause = first_words_of(error)
            if time.monotonic() >= until and tries >= _MIN_EXPECT_TRIES:
                raise StepFailedError(cause)
            self._tab.pause(0.1)

    def _shot(self, step: Step) -> str:
        return screenshot(self._tab, self._shots / f"{step.target}.png", _ANSWER_S)


def first_words_of(error: Exception) -> str:
    return short(re.sub(r"^\w+\.\w+: ", "", str(error).partition("\n")[0]), 500)
