"""The owner's rules about a model's calls, as data. docs/rules.md describes them."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from tandem.packages.package import Strict
from tandem.packages.patterns import pattern_of

MAX_RULES = 128
ANSWER = "answer"  # as a rule's `before`: the final one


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
    def patterns(self) -> dict[str, str]:
        """By the part of the rule that each is."""
        parts = {
            "deny": self.deny,
            "ask": self.ask,
            "require": self.require,
            "before": self.before,
            "after": self.after,
        }
        return {part: calls for part, calls in parts.items() if calls and calls != ANSWER}

    @property
    def flaw(self) -> str:
        """Why it can never match. Such a rule is refused when it is added, and one that is stored still opens."""
        return next(filter(None, (pattern_of(calls).flaw for calls in self.patterns.values())), "")

    @property
    def default_name(self) -> str:
        verb, calls = next(iter(self.patterns.items()))
        return "-".join([verb, *re.findall(r"\w+", calls.partition(":")[2])])[:56]
