"""How a package reads in a note."""

import hashlib
import re
from collections.abc import Iterable, Mapping

from tandem.packages.package import CUT_NOTICE, Package, cut

SCRATCH = ".tandem-scratch"

_PLACEHOLDER = re.compile(r"\{(tandem_\w+)\}")


def text_sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def package_text(name: str, package: Package, source: str, values: Mapping[str, str]) -> str:
    """Cut before the addresses are filled in, so that where a text ends does not depend on who asks."""

    def filled(text: str, known: Mapping[str, str]) -> str:
        return _PLACEHOLDER.sub(lambda found: known.get(found[1], found[0]), text)

    notice = f"[Cut here. The rest is at {{tandem_url}}/v1/library/{name}]" if package.library else CUT_NOTICE
    addresses = {key: value for key, value in values.items() if key != "tandem_tools"}
    listed = filled(source.strip(), {"tandem_tools": values.get("tandem_tools", "")})
    return filled(cut(listed, package.max_tokens, notice), addresses)


def note_text(parts: Iterable[str]) -> str:
    """What follows the last message's own text; nothing if there is nothing to say."""
    body = "\n\n".join(filter(None, parts))
    return f"\n\n<tandem_note>\n{body}\n</tandem_note>" if body else ""
