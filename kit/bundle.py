"""Joins the kit's modules into the one file that a model fetches. Their top-level names are therefore all distinct."""

import re
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
_MODULES = (
    "exits",
    "server",
    "tab",
    "chrome",
    "site",
    "watch",
    "controls",
    "dead_controls",
    "steps",
    "page",
    "programs",
    "report",
    "states",
    "play",
    "arguments",
    "main",
)
_OWN_IMPORT = re.compile(r"^from (?:tandem\.kit\.\w+|__future__) import (?:\([^)]*\)|.*)\n", re.M)
_OPENING = '''#!/usr/bin/env python3
"""Tandem's playtest kit: checks a page, plays a game, or asks a decider. Run it with --help."""

from __future__ import annotations
'''
_CLOSING = 'if __name__ == "__main__":\n    sys.exit(run(sys.argv[1:]))\n'
_CHECK = """#!/bin/sh
folder=$(mktemp -d) || exit 2
trap 'rm -rf "$folder"' EXIT
cat > "$folder/laya_drive.py" <<'END_OF_THE_KIT'
KIT_SOURCE
END_OF_THE_KIT
python3 "$folder/laya_drive.py" page --no-laya --controls --widths 1280 "$@" < /dev/null
"""


@cache
def python_file() -> str:
    parts = [_OPENING]
    for name in _MODULES:
        source = (_HERE / f"{name}.py").read_text(encoding="utf-8")
        parts.append(_OWN_IMPORT.sub("", source))
    parts.append(_CLOSING)
    return "\n\n".join(parts)


@cache
def check_script() -> str:
    """For `curl … | sh -s PAGE`. The kit becomes a file first, since it may have to start itself again."""
    return _CHECK.replace("KIT_SOURCE", python_file())


@cache
def browser_file() -> str:
    return (_HERE / "laya-drive.js").read_text(encoding="utf-8")
