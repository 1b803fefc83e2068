"""A new Python function, made as public as those beside it."""

import posixpath
import re
from collections.abc import Mapping

_ALL = re.compile(r"^__all__ = [\[(](\s*)(?=([\"']))", re.MULTILINE)


def package_file(path: str) -> str:
    return posixpath.join(posixpath.dirname(path), "__init__.py")


def _listed(text: str, name: str) -> str:
    return _ALL.sub(lambda found: f"{found[0]}{found[2]}{name}{found[2]},{found[1] or ' '}", text, count=1)


def exported(name: str, path: str, files: Mapping[str, str]) -> dict[str, str]:
    """The file that defines it, and its package's if that imports names from there."""
    changed = {path: _listed(files[path], name)}
    module, package = posixpath.basename(path).removesuffix(".py"), files.get(package_file(path), "")
    importing = re.search(rf"(?m)^(from [\w.]*\.{re.escape(module)} import )(?:\([^)]*\)|[^*\\\n]+$).*", package)
    if importing:
        with_it = f"{package[: importing.end()]}\n{importing[1]}{name}{package[importing.end() :]}"
        changed[package_file(path)] = _listed(with_it, name)
    return changed
