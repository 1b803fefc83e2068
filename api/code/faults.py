"""What is wrong with a file after an edit, as far as its text alone shows."""

import ast
import contextlib
import json
import posixpath
import tomllib
import warnings
from collections.abc import Callable

from pyflakes.checker import Checker
from pyflakes.messages import UndefinedLocal, UndefinedName

from tandem.api.code.languages import PYTHON, language_of, parsed
from tandem.api.code.places import MAX_FILE_CHARS

_PARSERS: dict[str, Callable[[str], object]] = {".py": ast.parse, ".json": json.loads, ".toml": tomllib.loads}


def syntax_fault(path: str, text: str) -> str:
    """Empty also for a kind of file that is not known."""
    parse, language = _PARSERS.get(posixpath.splitext(path)[1]), language_of(path)
    if len(text) > MAX_FILE_CHARS:
        return ""
    if not parse:
        return "it has a syntax error" if language and parsed(language, text).has_error else ""
    try:
        with warnings.catch_warnings(action="ignore"):
            parse(text.removeprefix("\N{BYTE ORDER MARK}"))
    except SyntaxError as error:
        return f"{error.msg}, in line {error.lineno}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error)[:200]
    return ""


def undefined_names(path: str, text: str) -> set[str]:
    """Of Python."""
    if language_of(path) is not PYTHON or len(text) > MAX_FILE_CHARS or syntax_fault(path, text):
        return set()
    messages = []
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(RecursionError):
        messages = Checker(ast.parse(text.removeprefix("\N{BYTE ORDER MARK}"))).messages
    return {one.message_args[0] for one in messages if isinstance(one, UndefinedName | UndefinedLocal)}
