"""`page`: one check of a page, and one short report."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path
from typing import Any

from tandem.kit.chrome import open_tab
from tandem.kit.dead_controls import dead_control
from tandem.kit.exits import CallFailedError, CannotRunError, short
from tandem.kit.server import Tandem
from tandem.kit.site import served
from tandem.kit.steps import Step, Stepper, first_words_of, screenshot
from tandem.kit.tab import Tab
from tandem.kit.watch import Watch

_LOAD_S = 20.0
_LOOK_S = 10.0
_SETTLE_S = 1.0
_VERDICT_MS = 8_000

# A WebGL canvas reads as empty between frames unless its buffer is kept.
_KEEP_BUFFERS = """{
  const original = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    return original.call(this, kind, /webgl/.test(kind) ? {...options, preserveDrawingBuffer: true} : options);
  };
}"""
_OVERFLOW = """() => {
  const root = document.documentElement, clipped = e => {
    for (let p = e.parentElement; p && p !== document.body && p !== root; p = p.parentElement)
      if (getComputedStyle(p).overflowX !== 'visible') return true;
    return false;
  };
  const reach = e => { const box = e.getBoundingClientRect();
    const spills = getComputedStyle(e).overflowX === 'visible';
    return scrollX + (spills ? Math.max(box.right, box.left + e.scrollWidth) : box.right); };
  let cause = null;
  if (root.scrollWidth > root.clientWidth + 1 && document.body) {
    const over = [...document.body.querySelectorAll('*')].slice(0, 5000)
      .filter(e => reach(e) > root.clientWidth + 1 && !clipped(e));
    const e = over.find(e => e.getBoundingClientRect().right + scrollX > root.clientWidth + 1)
      || over.at(-1) || document.body;
    cause = e.localName + (e.id ? '#' + e.id : [...e.classList].slice(0, 2).map(c => '.' + c).join(''));
  }
  return {scroll_width: root.scrollWidth, overflow_x: cause !== null, overflow_element: cause};
}"""
_LOOK = """() => {
  const shown = e => { const box = e.getBoundingClientRect();
    return box.width > 0 && box.height > 0 && e.checkVisibility(); };
  const painted = e => { const style = getComputedStyle(e);
    return style.backgroundImage !== 'none' || style.backgroundColor !== 'rgba(0, 0, 0, 0)'
      || parseFloat(style.borderTopWidth) > 0; };
  const flat = canvas => {
    try {
      const copy = new OffscreenCanvas(Math.min(canvas.width, 640), Math.min(canvas.height, 640));
      const pen = copy.getContext('2d');
      pen.drawImage(canvas, 0, 0, copy.width, copy.height);
      const pixels = new Uint32Array(pen.getImageData(0, 0, copy.width, copy.height).data.buffer);
      return pixels.every(pixel => pixel === pixels[0]);
    } catch { return false; }
  };
  const text = (document.body?.innerText ?? document.documentElement?.textContent ?? '').trim();
  const things = [...document.querySelectorAll('body *, svg')].slice(0, 5000).filter(shown);
  return {
    title: document.title, text: text.slice(0, 900),
    blank: !text
      && !things.some(e => e.matches('img, svg, canvas, video, iframe, input, button, select, textarea') || painted(e)),
    flat: things.filter(e => e.localName === 'canvas').slice(0, 4).filter(flat).map(e => e.id ? '#' + e.id : ''),
  };
}"""


def check_page(
    target: str,
    steps: list[Step],
    widths: list[int],
    shots: Path,
    timeout_s: float,
    tandem: Tandem | None,
    controls: bool = False,
) -> dict[str, Any]:
    started_at = time.monotonic()
    deadline = started_at + timeout_s
    report: dict[str, Any] = {"url": target, "ok": False, "steps": [], "widths": []}
    seen = None
    with served(target) as url, open_tab(widths[0], deadline) as tab:
        watch = Watch(tab, url)
        try:
            load_page(tab, url, watch, _LOAD_S)
            if controls and not watch.errors and (problem := dead_control(tab)):
                watch.add(problem)
            _take_steps(Stepper(tab, shots, deadline), steps, report["steps"])
            _settle(tab, watch)
            seen = tab.do(tab.page.evaluate(_LOOK), _LOOK_S)
            for width in widths:
                layout = _at_width(tab, width, shots, _LOOK_S)
                report["widths"].append(layout)
        except CannotRunError:
            raise
        except Exception as error:
            named_by_watch = watch.errors and "net::" in str(error)  # as a load that failed
            if not named_by_watch:
                watch.add(first_words_of(error))
        watch.require_all_served()
        errors = watch.errors
        warnings = list(watch.warnings)
    for step in steps[len(report["steps"]) :]:
        report["steps"].append(
            {
                "step": step.written,
                "ok": False,
                "value": None,
                "error": "not run",
            }
        )
    if seen:
        warnings += _blank_warnings(seen)
    ok = not errors and all(step["ok"] for step in report["steps"])
    report.update(ok=ok, errors=errors, warnings=warnings)
    report["laya"] = _verdict(tandem, seen, report, deadline)
    report["seconds"] = round(time.monotonic() - started_at, 2)
    return report


def _blank_warnings(seen: dict[str, Any]) -> list[str]:
    warnings = []
    if seen["blank"]:
        warnings.append("the page is blank")
    for name in seen["flat"]:
        warnings.append(f"the canvas{short(name, 40)} is blank (one flat colour)")
    return warnings


def load_page(tab: Tab, url: str, watch: Watch, timeout_s: float) -> None:
    tab.do(tab.page.add_init_script(_KEEP_BUFFERS), timeout_s)

    async def awaited() -> str:
        waiting = [short(sent["request"]["url"], 80) for sent in watch.loading.values()]
        return f"no answer from {', '.join(waiting[:3])}" if waiting else ""

    try:
        tab.do(tab.page.goto(url, timeout=0), timeout_s, awaited)
    except TimeoutError as error:
        raise TimeoutError(str(error).replace("does not respond", "did not finish loading")) from None
    _settle(tab, watch)


def _settle(tab: Tab, watch: Watch) -> None:
    """Lets timers and requests that are under way show their errors."""
    tab.pause(0.15)
    until = time.monotonic() + _SETTLE_S
    while watch.is_loading and time.monotonic() < until:
        tab.pause(0.05)
    for opened in watch.take_new_tabs():
        with contextlib.suppress(_playwright_error()):  # it may have closed itself
            tab.do(opened.wait_for_load_state(timeout=_LOAD_S * 1000), _LOAD_S)
            tab.do(opened.wait_for_timeout(150), _LOOK_S)


def _playwright_error() -> type[Exception]:
    from playwright.async_api import Error

    return Error


def _take_steps(stepper: Stepper, steps: list[Step], taken: list[dict[str, Any]]) -> None:
    for step in steps:
        taken.append({"step": step.written, "ok": True, "value": None, "error": None})
        try:
            taken[-1]["value"] = stepper.take(step)
        except Exception as error:
            taken[-1].update(ok=False, error=first_words_of(error))
            if isinstance(error, (TimeoutError, CannotRunError)):
                raise
            if step.verb != "expect":
                return


def _at_width(tab: Tab, width: int, shots: Path, timeout_s: float) -> dict[str, Any]:
    tab.do(tab.page.set_viewport_size({"width": width, "height": 800}), timeout_s)
    # The screenshot comes first, as it waits for the page to be laid out again.
    shot = screenshot(tab, shots / f"page-{width}.png", timeout_s)
    overflow = tab.do(tab.page.evaluate(_OVERFLOW), timeout_s)
    return {"width": width, **overflow, "shot": shot}


def _verdict(
    tandem: Tandem | None, seen: dict[str, Any] | None, report: dict[str, Any], deadline: float
) -> dict[str, Any] | None:
    budget_ms = min(_VERDICT_MS, int((deadline - time.monotonic()) * 1000))
    if tandem is None or seen is None or budget_ms <= 0:
        return None
    text = "\n".join([f"Title: {seen['title']}", seen["text"], *report["errors"], *report["warnings"]])
    question = "Does this web page look as if it works?"
    choices = {
        "working": "a finished page with its content and controls",
        "broken": "blank, an error message, undefined or NaN",
    }
    try:
        answer = tandem.ask(question, text, budget_ms, choices=choices)
    except (CallFailedError, CannotRunError) as error:
        cause = getattr(error, "cause", error)
        report["warnings"].append(f"no verdict: {cause}; your code is not the cause")
        return None
    return {key: answer.get(key) for key in ("label", "p", "sure", "model")}


def _step_line(step: dict[str, Any]) -> str:
    outcome = "ok" if step["ok"] else "FAILED"
    line = f"{outcome} {short(step['step'], 80)}"
    if step["error"]:
        return f"{line}: {step['error']}"
    if step["value"] is not None and not step["step"].startswith("expect"):
        return f"{line} -> {short(step['value'])}"
    return line


def _width_line(layout: dict[str, Any]) -> str:
    fit = "fits"
    if layout["overflow_x"]:
        fit = f"overflows to {layout['scroll_width']} px at {short(layout['overflow_element'], 60)}"
    return f"{layout['width']} px: {fit}, {layout['shot']}"


def page_text(report: dict[str, Any]) -> str:
    outcome = "PASS" if report["ok"] else "FAIL"
    lines = [f"{outcome} {short(report['url'])} ({report['seconds']} s)"]
    lines += [_step_line(step) for step in report["steps"]]
    lines += [f"error: {error}" for error in report["errors"]]
    lines += [f"warning: {warning}" for warning in report["warnings"]]
    lines += [_width_line(layout) for layout in report["widths"]]
    if verdict := report["laya"]:
        label = verdict["label"] if verdict["sure"] else "unsure"
        lines.append(f"verdict, only a hint: {label} (p {verdict['p']:.2f}, {verdict['model']})")
    elif not any(warning.startswith("no verdict") for warning in report["warnings"]):
        lines.append("no verdict: none was asked for")
    return "\n".join(lines)
