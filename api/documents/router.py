"""The router document: the classes, and the stages that choose among them."""

from typing import Annotated

from pydantic import Field, StringConstraints

from tandem.packages.package import Name, Strict

MAX_PACKAGES = 12

Example = Annotated[str, StringConstraints(min_length=1, max_length=1000)]


class Policy(Strict):
    effort: str = Field("", max_length=1000)  # opens the note when a session enters the class
    thinking: bool | None = None
    thinking_cap_tokens: int | None = Field(None, ge=0)
    core: tuple[Name, ...] = ()
    coding: bool = False  # the cards go in on such a class


class TurnClass(Strict):
    description: str = Field(min_length=1, max_length=1000)
    examples: tuple[Example, ...] = Field((), max_length=200)
    packages: tuple[Name, ...] = ()
    policy: Policy = Policy()

    @property
    def all_packages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.policy.core + self.packages))


class Stage(Strict):
    role: Name
    enabled: bool = True
    threshold: float = Field(ge=0, le=1)
    latency_budget_ms: float | None = Field(None, gt=0, le=60_000)  # None: the role's


class Router(Strict):
    classes: dict[Name, TurnClass] = Field(min_length=1, max_length=24)
    # Messages that only continue a session.
    follow_up_examples: tuple[Example, ...] = Field((), max_length=200)
    stages: tuple[Stage, ...] = Field(max_length=8)
    package_threshold: float = Field(0.35, ge=0, le=1)
    note_share: float = Field(0.25, gt=0, le=0.75)  # of the context, for all of a session's notes
    missing_tools: str = Field("", max_length=1000)  # `{tandem_tools}`: the chat's tools, by name
