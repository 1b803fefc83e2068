"""Finds `tandem_memory` directives in an answer as it streams, however the text is cut into pieces."""

import re
from dataclasses import dataclass

from tandem.actors.markers import partial_marker_length
from tandem.packages.package import open_fence

OPEN, CLOSE = "<tandem_memory", "</tandem_memory>"
MAX_DIRECTIVE_CHARS = 2_000

_DIRECTIVE = re.compile(rf"{OPEN}(\s[^<>]*)>(.*){CLOSE}", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*["']([^"']*)["']""")
_HEADER = re.compile(r"(title|reason):[^\S\n]*(.*)\n?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Directive:
    written: str  # shown after all, if the directive cannot be kept
    op: str
    name: str
    mode: str
    title: str
    reason: str
    text: str


def parse_directive(written: str) -> Directive | None:
    found = _DIRECTIVE.fullmatch(written)
    if not found or OPEN in found[2]:
        return None
    attributes, body, headers = dict(_ATTRIBUTE.findall(found[1])), found[2].replace("\r\n", "\n").strip(), {}
    while (header := _HEADER.match(body)) and header[1].lower() not in headers:
        headers[header[1].lower()], body = header[2].strip(), body[header.end() :]
    op, mode, text = attributes.get("op"), attributes.get("mode", "replace"), body.strip()
    if op not in ("add", "propose") or mode not in ("replace", "append") or not text:
        return None
    title = headers.get("title") or text.partition("\n")[0]
    return Directive(written, op, attributes.get("name", ""), mode, title[:200], headers.get("reason", ""), text)


class DirectiveFinder:
    def __init__(self) -> None:
        self._held = ""
        self._shown: list[str] = []

    def feed(self, text: str, *, last: bool = False) -> list[str | Directive]:
        self._held += text
        found: list[str | Directive] = []
        while (start := self._held.find(OPEN)) >= 0:
            found.append(self._show(start))
            end = self._held.find(CLOSE, 0, MAX_DIRECTIVE_CHARS)
            quoted = self._is_quoted()
            if end < 0 and not quoted and not last and len(self._held) < MAX_DIRECTIVE_CHARS:
                return list(filter(None, found))
            if end >= 0 and not quoted and (directive := parse_directive(self._held[: end + len(CLOSE)])):
                found.append(directive)
                self._held = self._held[end + len(CLOSE) :]
            else:
                found.append(self._show(len(OPEN)))
        found.append(self._show(len(self._held) - (0 if last else partial_marker_length(self._held, [OPEN]))))
        return list(filter(None, found))

    def _show(self, count: int) -> str:
        shown, self._held = self._held[:count], self._held[count:]
        self._shown.append(shown)
        return shown

    def _is_quoted(self) -> bool:
        self._shown = ["".join(self._shown)]
        return self._shown[0].endswith("`") or open_fence(self._shown[0]) is not None
