"""The programming languages whose files Tandem can take apart. Adding one is a line here, and its grammar's package."""

import posixpath
import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import tree_sitter


@dataclass(frozen=True, slots=True)
class Language:
    name: str  # as a code block states it
    endings: tuple[str, ...]
    grammar: str = "language"  # the function of `tree_sitter_NAME` that gives it
    comment: str = "//"


PYTHON = Language("python", (".py",), comment="#")
JAVASCRIPT = Language("javascript", (".js", ".mjs", ".cjs", ".jsx"))
LANGUAGES = (
    PYTHON,
    JAVASCRIPT,
    Language("typescript", (".ts",), "language_typescript"),
    Language("typescript", (".tsx",), "language_tsx"),
    Language("go", (".go",)),
    Language("rust", (".rs",)),
    Language("c", (".c", ".h")),
    Language("java", (".java",)),
)

_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|selftest)(?:[/_.-]|$)|Tests?\.java$|(?:^|/)conftest\.py$")
_ASIDE = re.compile(
    r"(?:^|/)(?:\.[^/]+|docs?|examples?|bench\w*|dist|build|vendor|third_party|site-packages|node_modules)/|\.min\.|\.d\.ts$"
)


def language_of(path: str) -> Language | None:
    ending = posixpath.splitext(path)[1]
    return next((language for language in LANGUAGES if ending in language.endings), None)


def is_a_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_product_code(path: str) -> bool:
    """No test, example, copy of another's code or result of a build."""
    return bool(language_of(path)) and not is_a_test(path) and not _ASIDE.search(path)


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(import_module(f"tree_sitter_{language.name}"), language.grammar)())


def parsed(language: Language, text: str) -> tree_sitter.Node:
    return tree_sitter.Parser(_grammar(language)).parse(text.encode(errors="replace")).root_node
