"""A request's example as a program, which says whether it holds, and in Python which of the project's functions ran."""

import ast
import posixpath
import re
import shlex
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tandem.api.code.faults import syntax_fault
from tandem.api.code.languages import JAVASCRIPT, PYTHON, language_of
from tandem.api.code.places import Place
from tandem.api.code.testing import python_in

MAX_EXAMPLE_CHARS = 800

_OPENING, _CLOSING = "the request's example", "its end"
_HOLDS = "The example holds."
_HARMLESS_MODULES = {"collections", "datetime", "decimal", "fractions", "itertools", "json", "math", "operator", "re"}
# An example that could reach past its own process is not run, nor is one for such code.
_REACHES_OUT = re.compile(
    r"\b(?:subprocess|shutil|socket|requests|httpx|urlopen|smtplib|child_process|fetch|unlink|rmtree|rmdir|mkdir|"
    r"system|popen|execute|commit|open|write_text|write_bytes|eval|exec|fs|__import__)\b *[.(]|\bos\.(?!path\b)"
)
_NODES_OWN = re.compile(r"[\"'](?:node:)?(?:fs|child_process|net|https?)(?:/promises)?[\"']|\bfetch\(")
_PYTHON = """\
import os, sys
def refuse(event, args):
    acts = "os.remove os.rename os.rmdir os.mk os.trunc os.ch os.link os.sym os.sys os.exec os.fork os.posix os.kill"
    is_a_write = event == "open" and isinstance(args[2], int) and args[2] & (os.O_WRONLY | os.O_RDWR)
    if is_a_write or event.startswith((*acts.split(), "shutil.", "subprocess.", "socket.", "sqlite3.")): os._exit(2)
sys.addaudithook(refuse)
sys.path[:0] = [os.path.abspath({root!r})]
{imports}
for module in ({modules},): globals().update((k, v) for k, v in vars(module).items() if k[:2] != "__")
def same(given, wanted):
    if hasattr(given, "__next__") and type(wanted) in (list, tuple): given = type(wanted)(given)
    assert given == wanted, f"it gives {{given!r}}, and not {{wanted!r}}"
_ran, _sys, _here = set(), sys, os.getcwd() + "/"
_sys.setprofile(lambda frame, *_: _ran.add(frame.f_code))
try:
    # {opening}
{example}
    # {closing}
    print({holds!r})
finally:
    _sys.setprofile(None)
    _own = {{c.co_filename[len(_here):] + ":" + c.co_name for c in _ran if c.co_filename.startswith(_here)}}
    print("Ran:", *sorted(one for one in _own if "site-packages" not in one)[:60])"""
_JAVASCRIPT = """\
import assert from "node:assert";
import * as module from {path};
const own = {called}.filter((name) => name !== "assert" && !(name in globalThis));
if (!own.length) process.exit(2); // it calls nothing of the project's
for (const name of own) globalThis[name] = module[name] ?? module.default?.[name] ?? module.default ?? module;
// {opening}
{example}
// {closing}
console.log({holds!r});"""


def can_have_one(places: Sequence[Place], source: str) -> bool:
    """`source` is that of the first place's file. In Python, the example is also ended as it reaches out."""
    language = language_of(places[0].path)
    is_safe = language is PYTHON or (language is JAVASCRIPT and not _NODES_OWN.search(source))
    return is_safe and not any(_REACHES_OUT.search(place.code) for place in places)


def _as_checks(block: str, package: str) -> str:
    """With only harmless imports, and with asserts that say what they got."""
    statements: list[ast.stmt] = []
    for statement in ast.parse(block).body:
        match statement:
            case ast.Assert(test=ast.Compare(left=given, ops=[ast.Eq()], comparators=[wanted])):
                statements.append(ast.Expr(ast.Call(ast.Name("same"), [given, wanted], [])))
            case ast.Import(names=[ast.alias(name=module)]) | ast.ImportFrom(module=module):
                statements += [statement] * ((module or "").partition(".")[0] in {*_HARMLESS_MODULES, package})
            case ast.FunctionDef() | ast.ClassDef() | ast.Import():  # it would test its own code
                continue
            case _:
                statements.append(statement)
    return "\n".join(map(ast.unparse, statements))


def _module(path: str) -> tuple[str, str]:
    """The folder that it is imported from, and its name there."""
    root = next((folder for folder in ("src", "lib") if path.startswith(f"{folder}/")), ".")
    name = posixpath.relpath(path, root).removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return root, name


def _in_python(block: str, paths: Sequence[str], top_names: Collection[str]) -> str:
    names = [_module(path)[1] for path in reversed(paths) if language_of(path) is PYTHON]
    modules = list(dict.fromkeys([names[-1].partition(".")[0], *names]))
    example = "" if syntax_fault(paths[0], block) else _as_checks(block, modules[0])
    if not re.search(r"\b(?:same\(|assert )", example) or not all(re.fullmatch(r"[\w.]+", one) for one in modules):
        return ""
    script = _PYTHON.format(
        root=_module(paths[0])[0],
        imports="\n".join(f"import {module}" for module in modules),
        modules=", ".join(f"sys.modules[{module!r}]" for module in modules),
        example=textwrap.indent(example, "    "),
        opening=_OPENING,
        closing=_CLOSING,
        holds=_HOLDS,
    )
    return f"{python_in(top_names)} -c {shlex.quote(script)}"


def _in_javascript(block: str, path: str) -> str:
    example = re.sub(r"(?m)^.*(?:\brequire\(|\bimport\b).*\n?", "", block)
    if "assert" not in example or syntax_fault(path, example) or re.search(r"(?m)^function ", example):
        return ""
    called = sorted(set(re.findall(r"(?<![\w.$])([A-Za-z_$][\w$]*)[.(]", example)))
    script = _JAVASCRIPT.format(
        path=repr(f"./{path}"), called=called, example=example, opening=_OPENING, closing=_CLOSING, holds=_HOLDS
    )
    return f"node --input-type=module -e {shlex.quote(script)}"


def command_for(block: str, paths: Sequence[str], top_names: Collection[str]) -> str:
    """Empty if the model's code is no example that may be run. `paths` begin with the likeliest file."""
    if len(block) > MAX_EXAMPLE_CHARS or _REACHES_OUT.search(block) or re.search(r"(?m)^[ \t]+.*\bimport\b", block):
        return ""
    if language_of(paths[0]) is PYTHON:
        return _in_python(block, paths, top_names)
    return _in_javascript(block, paths[0])


@dataclass(frozen=True, slots=True)
class ExampleRun:
    code: str
    holds: bool
    error: str
    ran: frozenset[tuple[str, str]]  # each function's path and name

    @classmethod
    def read(cls, script: str, output: str) -> "ExampleRun":
        found = re.search(rf"{_OPENING}\n((?s:.*))\n.*{_CLOSING}\n", script)
        code = textwrap.dedent(found[1]) if found else ""
        errors = re.findall(
            r"(?ms)^[\w.]*(?:Error|Exception)\b.*?(?=\n +at |\nRan:|\nExit code|\n\nCommand |\Z)", output
        )
        ran = re.findall(r"(\S+):(\w+)", "".join(re.findall(r"(?m)^Ran:.*", output)))
        holds = bool(re.search(f"(?m)^{_HOLDS}", output))
        return cls(_as_asserts(code), holds, " ".join("".join(errors[-1:]).split())[:300], frozenset(ran))


def _as_asserts(code: str) -> str:
    """As the model has written them."""
    if not re.search(r"(?m)^same\(", code) or syntax_fault("example.py", code):
        return code
    lines = []
    for statement in ast.parse(code).body:
        match statement:
            case ast.Expr(ast.Call(ast.Name("same"), [given, wanted])):
                statement = ast.Assert(ast.Compare(given, [ast.Eq()], [wanted]))
        lines.append(ast.unparse(statement))
    return "\n".join(lines)
