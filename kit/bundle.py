"""Joins the kit's modules into the one file that a model fetches. Their top-level names are therefore all distinct."""

import re
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
_MODULES = ("exits", "server", "chrome", "site", "watch", "steps", "page", "programs", "report", "play", "main")
_OWN_IMPORT = re.compile(r"^from (?:tandem\.kit\.\w+|__future__) import (?:\([^)]*\)|.*)\n", re.MULTILINE)
_OPENING = '''#!/usr/bin/env python3
"""Tandem's playtest kit: checks a page, plays a game, or asks a decider. Run it with --help."""

from __future__ import annotations
'''


@cache
def python_file() -> str:
    modules = (_OWN_IMPORT.sub("", (_HERE / f"{name}.py").read_text(encoding="utf-8")) for name in _MODULES)
    return "\n\n".join([_OPENING, *modules, 'if __name__ == "__main__":\n    sys.exit(run(sys.argv[1:]))\n'])


@cache
def browser_file() -> str:
    return (_HERE / "laya-drive.js").read_text(encoding="utf-8")
