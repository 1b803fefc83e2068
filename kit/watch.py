"""Collects what goes wrong in a page, each thing once, with its file and line."""

from __future__ import annotations

import contextlib
import urllib.parse
from typing import Any

from tandem.kit.chrome import Tab
from tandem.kit.exits import short

_MAX_KEPT = 10


class Watch:
    """It listens to Chrome's own protocol, which alone gives the line of a syntax error or of a failed load."""

    def __init__(self, tab: Tab, url: str) -> None:
        self._errors: dict[str, None] = {}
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
        tab.page.on("dialog", self._dialog)
        tab.page.on("crash", lambda _: self.add("the page crashed; it may have run out of memory"))

    @property
    def errors(self) -> list[str]:
        errors = list(self._errors)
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
        if sent and failure and "favicon" not in sent["request"]["url"].rpartition("/")[2]:
            place = _top_frame(sent["initiator"].get("stack")) or sent["initiator"]
            self.add(f"failed to load {self._name(sent['request']['url'])}: {failure}", place)

    async def _dialog(self, dialog: Any) -> None:
        if len(self.warnings) < 3:
            warning = f"a dialog ({dialog.type}) was accepted: {short(dialog.message, 80)}"
            self.warnings[warning] = None
        with contextlib.suppress(Exception):  # the page may have gone
            await dialog.accept(dialog.default_value)


def _said(value: dict[str, Any]) -> str:
    """A value as text, without its stack."""
    text = str(value.get("description", value.get("value", "")))
    return text.partition("\n    at ")[0]


def _top_frame(stack: dict[str, Any] | None) -> dict[str, Any] | None:
    return next((frame for frame in (stack or {}).get("callFrames", []) if frame["url"]), None)
