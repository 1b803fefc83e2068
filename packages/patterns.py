"""The patterns by which a rule names calls, read as their author means them."""

import re
import shlex
from dataclasses import dataclass
from functools import lru_cache

import bracex

_HOW = (
    "write command:WORDS, tool:NAME with any ARGUMENT=VALUE, file:PATH, path:PATH, outside:project or effect:destroys"
)
_ONE_COMMAND = "a pattern names one command; give each its own rule, and name what a redirection writes by file:"
_MAX_BRACE_WORDS = 64
# What a word processor or a web page makes of plain text.
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u201e", '\'\'"""', "\u200b\u200c\u200d\u2060\ufeff\u00ad")
_DASH = "[\u2010-\u2015\u2212]"
_LONG_OPTIONS_DASH = re.compile(rf"(?<!\S)(?:\u2014|{_DASH}(?=[a-z-]{{4}}))")
_SEVERAL_PATHS = re.compile(r"[.*].*|(?:\S*(?:[.*]\S*|/)(?: |$))+")
_WRAPPED = re.compile(r"(?:Bash\((.*)\)|`(.*)`|\$ (.*))")
_COMMA = re.compile(
    r""",(?:\s+(?!-)|(?=[a-z]+ [a-z]))(?=(?:[^"']|"[^"]*"|'[^']*')*$)"""
)  # outside quotes, and not as in `cut -d, -f1`


def program_name(word: str) -> str:
    """`/usr/bin/python3.11` is `python`, and `Git.exe` is `git`."""
    name = word.rpartition("/")[2].rpartition("\\")[2].casefold().removesuffix(".exe").removesuffix(".cmd")
    return name.rstrip("0123456789.") if name.startswith(("python2", "python3", "pip3")) else name


def expand_braces(word: str) -> list[str]:
    """Empty where that would give too many words."""
    if "," not in word and ".." not in word:
        return [word]
    try:
        return bracex.expand(word, keep_escapes=True, limit=_MAX_BRACE_WORDS) if word.count("{") <= 4 else []
    except (bracex.ExpansionLimitException, ValueError):
        return []


@dataclass(frozen=True, slots=True)
class Pattern:
    kind: str
    choices: tuple[tuple[str, ...], ...]  # any of them will do; their words may hold `*` and `?`
    flaw: str = ""

    def __str__(self) -> str:
        named = " or ".join(f"`{' '.join(words)}`" for words in self.choices)
        others = "".join(f" and `{folder}`" for (folder,) in self.choices[1:]) if self.kind == "outside" else ""
        return {
            "command": f"the command {named}",
            "tool": f"a call of {named}",
            "file": "a change to a file" if named == "`*`" else f"a change to {named}",
            "path": f"a call that names {named}",
            "outside": f"a change outside the project{others}",
            "effect": f"a call that {self.choices[0][0]} something",
        }[self.kind]


def _retyped(text: str) -> str:
    plain = " ".join(text.translate(_TYPOGRAPHY).split())
    return re.sub(_DASH, "-", _LONG_OPTIONS_DASH.sub("--", plain))


def _command(text: str) -> tuple[str, ...]:
    """Other agents' permissions are written `Bash(git push:*)` and `git push *`."""
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[wrapped.lastindex or 0]
    words = shlex.split(text.rstrip(";,").removesuffix(" *"))
    if len(words) == 1 and " " in words[0] and not words[0].startswith("/"):
        return _command(words[0])
    return tuple(words)


def _tools(text: str) -> list[tuple[str, ...]]:
    names, *arguments = shlex.split(re.sub(r"^[^=]*", lambda start: re.sub(", +", ",", start[0]), text)) or [""]
    return [(name.strip("`").removesuffix("()"), *arguments) for name in re.split("[,|]", names) if name]


def _paths(text: str) -> list[tuple[str, ...]]:
    """A name may hold a blank, so that parts two only where each looks like a path."""
    text = text[1:-1] if re.fullmatch(r"\[.*,.*\]", text) else text
    names = [name for braced in expand_braces(text) or [text] for name in re.split("[,;|]", braced)]
    paths = [part for name in names if _SEVERAL_PATHS.fullmatch(name.strip()) for part in name.split()]
    paths += [name for name in names if not set(name.split()) <= set(paths)]
    cleaned = (re.sub(r"^\$\{?HOME\}?", "~", path.strip(" \"'`")).replace("\\", "/") for path in paths)
    return [(path,) for path in dict.fromkeys(cleaned) if path]


def _flaw(kind: str, text: str) -> str:
    unquoted = re.sub(r""""[^"]*"|'[^']*'|;$""", "", text)
    if kind == "command" and re.search(r"[|;&<>]", unquoted):
        return _ONE_COMMAND
    if kind == "command" and re.match(r"\w+=", unquoted):
        return "a pattern begins with the program; the variables that are set for it cannot be named"
    if re.search(r"^\w+\.\*\w|\*\\\.|^[!^]|\\[bsw]\b|\\s[+*]|[\w*]\$$|^\\\.|\(.*\|.*\)", unquoted):
        return "a pattern is no regular expression; `*` stands for any text, and commas part choices"
    if kind == "tool" and re.match(r"[\w.-]+(?:\([^)]|:)", unquoted):
        return "a tool's arguments follow its name as ARGUMENT=VALUE"
    return ""


@lru_cache(maxsize=1024)
def pattern_of(text: str) -> Pattern:
    kind, _, typed = (part.strip() for part in text.partition(":"))
    rest = _retyped(typed)
    choices: list[tuple[str, ...]] = []
    if kind == "command":
        choices = list(map(_command, _COMMA.split(rest)))
        choices += [(*words[:-1], words[-1][:-2]) for words in choices if words and re.search(r"\w:\*$", words[-1])]
        if any(word in ("&&", "||", "|", ";") for words in choices for word in words):
            raise ValueError(_ONE_COMMAND)
    elif kind == "tool" and all("=" in word for words in _tools(rest) for word in words[1:]):
        choices = _tools(rest)
    elif kind in ("file", "path"):
        choices = list(dict.fromkeys(_paths(rest) + _paths(typed.translate(_TYPOGRAPHY))))
    elif kind == "outside" and re.match(r"project(?:,|$)", rest):
        choices = [choice for name in rest.split(",") for choice in _paths(name)]
    elif kind == "effect" and rest.strip("\"'") in ("changes", "destroys"):
        choices = [(rest.strip("\"'"),)]
    if not choices or not all(words and all(words) for words in choices):
        raise ValueError(f"{text[:80]!r} names no calls; {_HOW}")
    return Pattern(kind, tuple(choices), _flaw(kind, rest))
