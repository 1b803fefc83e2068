"""Collects what goes wrong in a page, each thing once, with its file and line."""

from __future__ import annotations

import contextlib
import urllib.parse
from typing import Any

from tandem.kit.exits import CannotRunError, short
from tandem.kit.site import HIDDEN_FILE
from tandem.kit.tab import Tab

_MAX_KEPT = 10


class Watch:
    """It listens to Chrome's own protocol, which alone gives the line of a syntax error or of a failed load.

    That covers the page's own process. Other sites' frames, new tabs and workers are heard through Playwright.
    """

    def __init__(self, tab: Tab, url: str) -> None:
        self._errors: dict[str, None] = {}
        self._elsewhere: dict[str, str] = {}  # by the words that an error of the page's own would have too
        self._unanswered: set[Any] = set()
        self._new_tabs: list[Any] = []
        self._refused = ""
        self.warnings: dict[str, None] = {}
        self.loading: dict[str, dict[str, Any]] = {}
        self._origin = "/".join(url.split("/")[:3]) + "/"
        session = tab.do(tab.page.context.new_cdp_session(tab.page), 10)
        session.on("Runtime.exceptionThrown", self._thrown)
        session.on("Runtime.consoleAPICalled", self._logged)
        session.on("Log.entryAdded", self._noted)
        session.on("Network.requestWillBeSent", self._requested)
        session.on("Network.responseReceived", self._answered)
        session.on("Network.loadingFailed", self._load_failed)
        for domain in ("Runtime", "Log", "Network"):
            tab.do(session.send(f"{domain}.enable"), 10)
        self._watch_context(tab.page.context)
        self._watch_for_crash(tab.page)

    def _watch_context(self, context: Any) -> None:
        context.on("dialog", self._dialog)
        context.on("page", self._new_tabs.append)
        context.on("page", self._watch_for_crash)
        context.on("weberror", self._thrown_anywhere)
        context.on("console", self._logged_anywhere)
        context.on("request", self._unanswered.add)
        context.on("response", self._answered_anywhere)
        context.on("requestfailed", self._failed_anywhere)

    def _watch_for_crash(self, page: Any) -> None:
        page.on("crash", lambda _: self.add("the page crashed; it may have run out of memory"))

    @property
    def is_loading(self) -> bool:
        return bool(self.loading or self._unanswered)

    def take_new_tabs(self) -> list[Any]:
        tabs = self._new_tabs[:_MAX_KEPT]
        self._new_tabs.clear()
        return tabs

    def require_all_served(self) -> None:
        if self._refused:
            raise CannotRunError(
                f"The kit serves no hidden file, and the page needs {self._refused}: "
                "start a server for its folder, and give the URL."
            )

    @property
    def errors(self) -> list[str]:
        errors = list(self._errors)
        known = "\n".join(errors)
        errors += [error for gist, error in self._elsewhere.items() if gist not in known]
        if len(errors) <= _MAX_KEPT:
            return errors
        return [*errors[:_MAX_KEPT], f"and {len(errors) - _MAX_KEPT} more"]

    def add(self, message: str, place: dict[str, Any] | None = None) -> None:
        error = short(message)
        if place and place.get("url"):
            line = place.get("lineNumber", 0) + 1
            error += f" ({self._name(place['url'])}:{line})"
        if len(self._errors) < 1000:
            self._errors[error] = None

    def _name(self, url: str) -> str:
        return short(urllib.parse.unquote(url.removeprefix(self._origin)) or "/", 100)

    def _thrown(self, event: dict[str, Any]) -> None:
        details = event["exceptionDetails"]
        message = _said(details.get("exception", {}))
        place = _top_frame(details.get("stackTrace")) or details
        if not message:
            self.add(details["text"], place)
        elif "promise" in details["text"]:
            self.add(f"Uncaught (in promise) {message}", place)
        else:
            self.add(f"Uncaught {message}", place)

    def _logged(self, event: dict[str, Any]) -> None:
        if event["type"] in ("error", "assert"):
            message = " ".join(_said(argument) for argument in event["args"])
            self.add(f"console.{event['type']}: {message}", _top_frame(event.get("stackTrace")))

    def _noted(self, event: dict[str, Any]) -> None:
        entry = event["entry"]
        if entry["level"] == "error" and not entry["text"].startswith("Failed to load resource"):
            self.add(entry["text"], entry)

    def _requested(self, event: dict[str, Any]) -> None:
        self.loading[event["requestId"]] = event

    def _answered(self, event: dict[str, Any]) -> None:
        status = event["response"]["status"]
        if status >= 400:
            self._load_ended(event, failure=f"HTTP {status}")
        else:
            self._load_ended(event)

    def _load_failed(self, event: dict[str, Any]) -> None:
        if event.get("canceled"):
            self._load_ended(event)
        else:
            self._load_ended(event, failure=event["errorText"])

    def _load_ended(self, event: dict[str, Any], failure: str = "") -> None:
        sent = self.loading.pop(event["requestId"], None)
        if sent and failure and not _is_favicon(sent["request"]["url"]):
            place = _top_frame(sent["initiator"].get("stack")) or sent["initiator"]
            self.add(f"failed to load {self._name(sent['request']['url'])}: {failure}", place)

    def _add_elsewhere(self, gist: str, error: str) -> None:
        if len(self._elsewhere) < 1000:
            self._elsewhere[short(gist, 60).rstrip("…")] = f"{short(error)} (in a frame, a new tab or a worker)"

    def _thrown_anywhere(self, thrown: Any) -> None:
        message = str(thrown.error.message).partition("\n")[0]
        self._add_elsewhere(message, f"Uncaught {thrown.error.name or 'Error'}: {message}")

    def _logged_anywhere(self, logged: Any) -> None:
        if logged.type in ("error", "assert") and not logged.text.startswith("Failed to load resource"):
            gist = logged.text.partition("\n")[0].partition("{")[0]  # the two spell objects differently
            self._add_elsewhere(" ".join(gist.split()[:3]), f"console.{logged.type}: {logged.text}")

    def _answered_anywhere(self, response: Any) -> None:
        self._unanswered.discard(response.request)
        if response.status_text == HIDDEN_FILE:
            self._refused = self._name(response.url)
        elif response.status >= 400:
            self._load_failed_anywhere(response.url, f"HTTP {response.status}")

    def _failed_anywhere(self, request: Any) -> None:
        self._unanswered.discard(request)
        if request.failure != "net::ERR_ABORTED":
            self._load_failed_anywhere(request.url, request.failure)

    def _load_failed_anywhere(self, url: str, failure: str) -> None:
        if not _is_favicon(url):
            gist = f"failed to load {self._name(url)}"
            self._add_elsewhere(gist, f"{gist}: {failure}")

    async def _dialog(self, dialog: Any) -> None:
        if len(self.warnings) < 3:
            warning = f"a dialog ({dialog.type}) was accepted: {short(dialog.message, 80)}"
            self.warnings[warning] = None
        with contextlib.suppress(Exception):  # the page may have gone
            await dialog.accept(dialog.default_value)


def _is_favicon(url: str) -> bool:
    return "favicon" in url.rpartition("/")[2]


def _said(value: dict[str, Any]) -> str:
    """A value as text, without its stack."""
    text = str(value.get("description", value.get("value", "")))
    return text.partition("\n    at ")[0]


def _top_frame(stack: dict[str, Any] | None) -> dict[str, Any] | None:
    return next((frame for frame in (stack or {}).get("callFrames", []) if frame["url"]), None)
