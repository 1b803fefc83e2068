"""Finds a browser and Playwright on this machine, and opens a tab in it. Nothing is downloaded."""

from __future__ import annotations

import asyncio
import contextlib
import importlib.metadata
import math
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from tandem.kit.exits import CannotRunError, short
from tandem.kit.tab import Tab

_BROWSERS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "chrome",
    "msedge",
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
_OFFLINE_FLAG = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_OLDEST_PLAYWRIGHT = (1, 51)
_BORROWED = "TANDEM_KIT_BORROWED"
_LAUNCHER_PYTHON = re.compile(r"""(/[^\n"']*/python[\d.]*)["'\s]""")  # pip's two kinds of launcher
_LAUNCH_S = 30
_CLOSE_S = 3


def find_chrome() -> str:
    if chosen := os.environ.get("TANDEM_CHROME"):
        if found := shutil.which(chosen):
            return found
        raise CannotRunError(
            f"TANDEM_CHROME is {short(chosen)}, which is no program: set it to Chrome's path, or unset it."
        )
    for browser in _BROWSERS:
        if found := shutil.which(browser):
            return found
    raise CannotRunError(
        "No Chrome, Chromium or Edge was found: ask the user to install one, or set TANDEM_CHROME to its path."
    )


def _has_playwright() -> bool:
    try:
        version = importlib.metadata.version("playwright")
    except importlib.metadata.PackageNotFoundError:
        return False
    major_minor = tuple(int(part) for part in version.split(".")[:2])
    return major_minor >= _OLDEST_PLAYWRIGHT


def borrow_playwright() -> None:
    """Without Playwright, this process becomes the same command under the interpreter that `tandem` runs on."""
    if _has_playwright():
        return
    command = shutil.which("tandem")
    if command and not os.environ.get(_BORROWED):
        with Path(command).open(errors="replace") as script:
            named = _LAUNCHER_PYTHON.search(script.read(1000))
        if named and os.access(named[1], os.X_OK):
            os.execve(named[1], [named[1], *sys.argv], {**os.environ, _BORROWED: "1"})
    raise CannotRunError(
        "Playwright is missing or old: run `python3 -m pip install -U playwright`, or put `tandem` on the PATH."
    )


@contextlib.contextmanager
def open_tab(width: int, deadline: float = math.inf) -> Iterator[Tab]:
    """Chrome is tied to a pipe from this process, so it ends even if this process is killed."""
    from playwright.async_api import async_playwright

    executable = find_chrome()
    flags = list(CHROME_FLAGS)
    if os.environ.get("TANDEM_KIT_OFFLINE"):
        flags.append(_OFFLINE_FLAG)
    loop = asyncio.new_event_loop()
    # Calls that were given up on fail when the browser closes.
    loop.set_exception_handler(lambda *_: None)
    tab = Tab(loop, None)
    tab.deadline = deadline
    browser = None
    playwright = tab.do(async_playwright().start(), _LAUNCH_S)
    try:
        try:
            launch = playwright.chromium.launch(executable_path=executable, args=flags, timeout=0)
            browser = tab.do(launch, _LAUNCH_S)
            tab.page = tab.do(browser.new_page(viewport={"width": width, "height": 800}), _LAUNCH_S)
            tab.browser_session = tab.do(browser.new_browser_cdp_session(), _LAUNCH_S)
        except CannotRunError:
            raise
        except Exception as error:
            raise CannotRunError(
                f"{executable} did not start ({short(str(error), 120)}): set TANDEM_CHROME to another."
            ) from None
        yield tab
    finally:
        if browser:
            with contextlib.suppress(Exception):
                loop.run_until_complete(asyncio.wait_for(browser.close(), _CLOSE_S))
        with contextlib.suppress(Exception):
            loop.run_until_complete(asyncio.wait_for(playwright.stop(), _CLOSE_S))
