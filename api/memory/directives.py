"""Finds `tandem_memory` directives in an answer as it streams, however the text is cut into pieces."""

import re
from dataclasses import dataclass

from tandem.actors.chat.markers import partial_marker_length
from tandem.packages.package import open_fence

OPEN = "<tandem_memory"
CLOSE = "</tandem_memory>"
MAX_DIRECTIVE_CHARS = 2_000

_PIECE_CHARS = 256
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


def _split_headers(body: str) -> tuple[dict[str, str], str]:
    headers: dict[str, str] = {}
    while (header := _HEADER.match(body)) and header[1].lower() not in headers:
        headers[header[1].lower()] = header[2].strip()
        body = body[header.end() :]
    return headers, body.strip()


def parse_directive(written: str) -> Directive | None:
    found = _DIRECTIVE.fullmatch(written)
    if not found or OPEN in found[2]:
        return None
    attributes = dict(_ATTRIBUTE.findall(found[1]))
    headers, text = _split_headers(found[2].replace("\r\n", "\n").strip())
    op = attributes.get("op")
    mode = attributes.get("mode", "replace")
    if op not in ("add", "propose") or mode not in ("replace", "append") or not text:
        return None
    title = headers.get("title") or text.partition("\n")[0]
    return Directive(
        written=written,
        op=op,
        name=attributes.get("name", ""),
        mode=mode,
        title=title[:200],
        reason=headers.get("reason", ""),
        text=text,
    )


class DirectiveFinder:
    def __init__(self) -> None:
        self._held = ""
        self._fence = ""  # the line that opened the code block which the shown text is in
        self._line = ""  # the beginning of its unfinished line
        self._last_shown = ""

    def feed(self, text: str, *, last: bool = False) -> list[str | Directive]:
        """A long text is taken in pieces, so that what is held stays short."""
        found: list[str | Directive] = []
        for start in range(0, len(text), _PIECE_CHARS):
            found += self._take(text[start : start + _PIECE_CHARS], last=False)
        if last:
            found += self._take("", last=True)
        return found

    def _take(self, text: str, *, last: bool) -> list[str | Directive]:
        self._held += text
        found: list[str | Directive] = []
        while (start := self._held.find(OPEN)) >= 0:
            found.append(self._show(start))
            end = self._held.find(CLOSE, 0, MAX_DIRECTIVE_CHARS)
            quoted = self._is_quoted()
            if end < 0 and not quoted and not last and len(self._held) < MAX_DIRECTIVE_CHARS:
                return list(filter(None, found))
            directive = None
            if end >= 0 and not quoted:
                directive = parse_directive(self._held[: end + len(CLOSE)])
            if directive:
                found.append(directive)
                self._held = self._held[len(directive.written) :]
            else:
                found.append(self._show(len(OPEN)))
        showable = len(self._held)
        if not last:
            showable -= partial_marker_length(self._held, [OPEN])
        found.append(self._show(showable))
        return list(filter(None, found))

    def _show(self, count: int) -> str:
        shown = self._held[:count]
        self._held = self._held[count:]
        self._last_shown = shown[-1:] or self._last_shown
        lines, ended, line = (self._line + shown).rpartition("\n")
        self._line = line[:_PIECE_CHARS]
        if ended:
            fence = open_fence(self._fence + lines)
            self._fence = f"{fence[1]}\n" if fence else ""
        return shown

    def _is_quoted(self) -> bool:
        return self._last_shown == "`" or open_fence(self._fence + self._line) is not None
