"""The owner's rules about a model's calls, as data. docs/rules.md describes them."""

import re
import shlex
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from tandem.packages.package import Strict

MAX_RULES = 128
ANSWER = "answer"  # as a rule's `before`: the final one

_HOW = "write command:WORDS, tool:NAME with any ARGUMENT=VALUE, file:PATH, effect:changes or effect:destroys"


@dataclass(frozen=True, slots=True)
class Pattern:
    """Which calls a rule is about. Its words may hold `*` and `?`."""

    kind: str
    words: tuple[str, ...]

    def __str__(self) -> str:
        words = " ".join(self.words)
        return {
            "command": f"the command `{words}`",
            "tool": f"a call of `{words}`",
            "file": "a change to a file" if words == "*" else f"a change to `{words}`",
            "effect": f"a call that {words} something",
        }[self.kind]


@lru_cache(maxsize=1024)
def pattern_of(text: str) -> Pattern:
    kind, _, rest = text.partition(":")
    kind = kind.strip()
    words = (rest.strip(),) if kind == "file" else tuple(shlex.split(rest))
    is_well_formed = {
        "command": True,
        "tool": all("=" in word for word in words[1:]),
        "file": True,
        "effect": words in (("changes",), ("destroys",)),
    }
    if not (words and all(words) and is_well_formed.get(kind)):
        raise ValueError(f"{text[:80]!r} names no calls; {_HOW}")
    if kind == "command" and any(word in ("&&", "||", "|", ";") for word in words):
        raise ValueError("a pattern names one command; give each its own rule")
    return Pattern(kind, words)


def _checked(text: str) -> str:
    pattern_of(text)
    return text


_Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300)]
_Calls = Annotated[_Text, AfterValidator(_checked)]


class Rule(Strict):
    deny: _Calls | None = None
    ask: _Calls | None = None
    require: _Calls | None = None
    before: Annotated[_Text, AfterValidator(lambda text: text if text == ANSWER else _checked(text))] | None = None
    after: _Calls | None = None
    reason: str = Field("", max_length=300)  # for the model, and for whoever reads the chat

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if [self.deny, self.ask, self.require].count(None) != 2:
            raise ValueError("give one of `deny`, `ask` and `require`")
        if self.require and not self.before:
            raise ValueError(f"`require` needs `before`: the calls that must wait for it, or `{ANSWER}`")
        if not self.require and (self.before or self.after):
            raise ValueError("`before` and `after` are for `require`")
        return self

    @property
    def sentence(self) -> str:
        if self.deny:
            said = f"The owner forbids {pattern_of(self.deny)}."
        elif self.ask:
            said = f"The owner wants the user asked before {pattern_of(self.ask)}."
        else:
            after = f" after {pattern_of(self.after)}, and" if self.after else ""
            before = "the final answer" if self.before == ANSWER else pattern_of(self.before)
            said = f"The owner requires {pattern_of(self.require)}{after} before {before}."
        return f"{said} {self.reason}".strip()

    @property
    def default_name(self) -> str:
        verb, calls = next((verb, calls) for verb, calls in self if calls)
        return "-".join([verb, *re.findall(r"\w+", calls.partition(":")[2])])[:56]
