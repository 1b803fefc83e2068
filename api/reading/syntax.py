"""Whether a file's text parses, for the kinds of file that Python itself can read."""

import ast
import json
import posixpath
import tomllib
import warnings
from collections.abc import Callable

_MAX_CHARS = 200_000
_PARSERS: dict[str, Callable[[str], object]] = {".py": ast.parse, ".json": json.loads, ".toml": tomllib.loads}


def syntax_fault(path: str, text: str) -> str:
    """Empty also for a kind that is not known."""
    parse = _PARSERS.get(posixpath.splitext(path)[1])
    try:
        with warnings.catch_warnings(action="ignore"):
            if parse and len(text) <= _MAX_CHARS:
                parse(text)
    except SyntaxError as error:
        return f"{error.msg}, in line {error.lineno}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error)[:200]
    return ""
