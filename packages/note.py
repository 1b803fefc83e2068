"""How a package reads in a note."""

import hashlib
import re
from collections.abc import Iterable, Mapping

from tandem.packages.package import CUT_NOTICE, Package, cut

SCRATCH = ".tandem-scratch"
NOTE_OPEN = "<tandem_note>"
NOTE_CLOSE = "</tandem_note>"

STAND_IN = "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}"
TAG_START = re.compile("<(?=/?tandem_)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{(tandem_\w+)\}")


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def defused(text: str) -> str:
    """With Tandem's own tags as plain text."""
    return TAG_START.sub(STAND_IN, text)


def _filled(text: str, values: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)


def package_text(name: str, package: Package, source: str, values: Mapping[str, str]) -> str:
    """Cut before the addresses go in, so that where a text ends does not depend on who asks."""
    notice = CUT_NOTICE
    if package.library:
        notice = f"[Cut here. The rest is at {{tandem_url}}/v1/library/{name}]"
    addresses = dict(values)
    tools = addresses.pop("tandem_tools", "")
    text = _filled(source.strip(), {"tandem_tools": tools})
    text = cut(text, package.max_tokens, notice)
    return _filled(text, addresses)


def note_text(parts: Iterable[str]) -> str:
    """What follows the last message's own text; nothing if there is nothing to say."""
    body = "\n\n".join(filter(None, parts))
    if not body:
        return ""
    return f"\n\n{NOTE_OPEN}\n{body}\n{NOTE_CLOSE}"
