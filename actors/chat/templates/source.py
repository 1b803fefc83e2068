"""Runs a model's chat template. It is a download, so it runs in Jinja's sandbox and is handed plain data alone."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import Template, TemplateError, nodes
from jinja2.exceptions import SecurityError
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from tandem.actors.chat.request import Json


class _GenerationTag(Extension):
    """`{% generation %}` marks an answer's text for training, and means nothing here."""

    tags = {"generation"}  # noqa: RUF012 - Jinja declares it so

    def parse(self, parser: Parser) -> nodes.Node:
        next(parser.stream)
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True))


class _PlainNamespace(Namespace):
    """With a special name in it, a template could make an object that Python itself would call."""

    def __setitem__(self, name: str, value: Any) -> None:
        if str(name).startswith("_"):
            raise SecurityError(f"a template may not set {name!r}")
        super().__setitem__(name, value)


def _new_namespace(*given: Any, **named: Any) -> Namespace:
    namespace = _PlainNamespace()
    for name, value in dict(*given, **named).items():
        namespace[name] = value
    return namespace


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


def _to_json(
    value: Any, ensure_ascii: bool = False, indent: int | None = None, separators: Any = None, sort_keys: bool = False
) -> str:
    """Jinja's own escapes HTML and sorts keys, which is not what models were trained on."""
    return json.dumps(value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys)


@lru_cache(maxsize=32)
def _compiled(text: str) -> Template:
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_GenerationTag, loopcontrols]
    )
    sandbox.filters["tojson"] = _to_json
    sandbox.globals |= {"raise_exception": _refuse, "namespace": _new_namespace}
    sandbox.globals["dict"] = lambda *given, **named: dict(*given, **named)  # not the type, with its methods
    return sandbox.from_string(text)


@dataclass(frozen=True, slots=True)
class TemplateSource:
    text: str
    special_tokens: Mapping[str, str] = field(default_factory=dict)  # such as `bos_token`
    text_for_tools: str = ""  # a few models have a second template for that

    def has(self, words: str) -> bool:
        return words in self.text or words in self.text_for_tools

    def render(self, messages: list[Json], tools: list[Json] | None, date: datetime, variables: Json) -> str:
        template = _compiled(self.text if tools is None else self.text_for_tools or self.text)
        given = {"messages": messages, "tools": tools, "documents": None}
        return template.render(
            {**self.special_tokens, **variables, **given}, strftime_now=lambda form: date.strftime(form)
        )
