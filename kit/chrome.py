"""Finds a browser and Playwright on this machine, and drives one page within a time limit. Nothing is downloaded."""

from __future__ import annotations

import asyncio
import contextlib
import importlib.metadata
import os
import re
import shutil
import sys
from collections.abc import Awaitable, Iterator
from pathlib import Path
from typing import Any

from tandem.kit.exits import CannotRunError, short

_BROWSERS = (
    *("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "chrome", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
CHROME_FLAGS = (
    "--password-store=basic",  # without these two, a start can wait 25 s for the desktop's keyring
    "--use-mock-keychain",
    "--use-angle=swiftshader",  # WebGL with no GPU
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--js-flags=--max-old-space-size=1024",
)
_OFFLINE_FLAG = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"  # under TANDEM_KIT_OFFLINE
_OLDEST_PLAYWRIGHT = (1, 51)
_BORROWED = "TANDEM_KIT_BORROWED"
_LAUNCH_S, _CLOSE_S = 30, 3


def find_chrome() -> str:
    chosen = os.environ.get("TANDEM_CHROME")
    found = next(filter(None, map(shutil.which, [chosen] if chosen else _BROWSERS)), None)
    if found:
        return found
    if chosen:
        raise CannotRunError(
            f"TANDEM_CHROME is {short(chosen)}, which is no program: set it to Chrome's path, or unset it."
        )
    raise CannotRunError(
        "No Chrome, Chromium or Edge was found: ask the user to install one, or set TANDEM_CHROME to its path."
    )


def borrow_playwright() -> None:
    """Without Playwright, this process becomes the same command under the interpreter that `tandem` runs on."""
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        if tuple(map(int, importlib.metadata.version("playwright").split(".")[:2])) >= _OLDEST_PLAYWRIGHT:
            return
    command = shutil.which("tandem")
    if command and not os.environ.get(_BORROWED):
        with Path(command).open(errors="replace") as script:
            named = re.search(r"""(/[^\n"']*/python[\d.]*)["'\s]""", script.read(1000))  # pip's two kinds of launcher
        if named and os.access(named[1], os.X_OK):
            os.execve(named[1], [named[1], *sys.argv], {**os.environ, _BORROWED: "1"})
    raise CannotRunError(
        "Playwright is missing or old: run `python3 -m pip install -U playwright`, or put `tandem` on the PATH."
    )


class Tab:
    """Playwright's own calls can wait for ever on a page that loops, so every one goes through `do`."""

    def __init__(self, loop: asyncio.AbstractEventLoop, page: Any) -> None:
        self._loop, self.page = loop, page

    def do(self, call: Awaitable[Any], timeout_s: float) -> Any:
        try:
            return self._loop.run_until_complete(asyncio.wait_for(call, max(timeout_s, 0.01)))
        except asyncio.TimeoutError:
            raise TimeoutError("the page does not respond; a script may be looping for ever") from None

    def pause(self, seconds: float) -> None:
        self._loop.run_until_complete(asyncio.sleep(seconds))


@contextlib.contextmanager
def open_tab(width: int) -> Iterator[Tab]:
    """Chrome is tied to a pipe from this process, so it ends even if this process is killed."""
    from playwright.async_api import async_playwright

    executable, loop = find_chrome(), asyncio.new_event_loop()
    loop.set_exception_handler(lambda *_: None)  # calls that were given up on fail when the browser closes
    tab, browser = Tab(loop, None), None
    flags = [*CHROME_FLAGS, *[_OFFLINE_FLAG] * bool(os.environ.get("TANDEM_KIT_OFFLINE"))]
    playwright = tab.do(async_playwright().start(), _LAUNCH_S)
    try:
        try:
            browser = tab.do(playwright.chromium.launch(executable_path=executable, args=flags), _LAUNCH_S)
            tab.page = tab.do(browser.new_page(viewport={"width": width, "height": 800}), _LAUNCH_S)
        except Exception as error:
            raise CannotRunError(
                f"{executable} did not start ({short(str(error), 120)}): set TANDEM_CHROME to another."
            ) from None
        yield tab
    finally:
        for close in filter(None, [browser and browser.close, playwright.stop]):
            with contextlib.suppress(Exception):
                tab.do(close(), _CLOSE_S)
