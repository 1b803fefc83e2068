"""A block: a Python function that a worker can call as a tool."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema


@dataclass(frozen=True, slots=True)
class Context:
    """A block gets one by annotating a parameter with this type. The model never sees that parameter."""

    worker: str
    settings: Mapping[str, Any]
    stores: Mapping[str, Any]
    ask: Callable[..., dict[str, Any]]  # takes the fields of /v1/laya/ask as keywords, and returns its answer


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


class _WithoutTitles(GenerateJsonSchema):
    """They repeat the names, and cost tokens on every turn."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    function: Callable[..., Any]
    spec: ToolSpec
    arguments: type[BaseModel]
    context_parameter: str | None = None
    stores: Mapping[str, Callable[[], Any]] = field(default_factory=dict)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def keywords(self, arguments: str, context: Context) -> dict[str, Any]:
        """From the model's JSON. Raises pydantic's ValidationError."""
        checked = self.arguments.model_validate_json(arguments.strip() or "{}")
        given = {str(info.alias): getattr(checked, key) for key, info in self.arguments.model_fields.items()}
        return given | ({self.context_parameter: context} if self.context_parameter else {})


def block(
    function: Callable[..., Any] | None = None,
    *,
    name: str | None = None,
    stores: Mapping[str, Callable[[], Any]] | None = None,
) -> Any:
    """The schema comes from the signature, and the words from the docstring and its `Args:` section.

    `name` defaults to the function's, with hyphens. `stores` maps a name to the function that opens that store.
    """

    def define(function: Callable[..., Any]) -> Block:
        summary, _, documented = (inspect.getdoc(function) or "").partition("Args:\n")
        meanings = dict(re.findall(r"^\s+(\w+)(?: \([^)]*\))?: (.+)$", documented, re.MULTILINE))
        hints, fields, context = get_type_hints(function, include_extras=True), {}, None
        for place, parameter in enumerate(inspect.signature(function).parameters.values()):
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise TypeError(f"a block takes named parameters only, and `{parameter}` is not one")
            if hints.get(parameter.name) is Context:
                context = parameter.name
                continue
            default = ... if parameter.default is parameter.empty else parameter.default
            words: dict[str, Any] = {"description": meanings[parameter.name]} if parameter.name in meanings else {}
            hint = hints.get(parameter.name, Any)
            if isinstance(default, FieldInfo):  # `amount: float = Field(gt=0)`
                hint, default = (
                    Annotated[hint, default],
                    ... if default.is_required() else default.get_default(call_default_factory=True),
                )
            # Under an alias, so that a parameter may be called `json` or `schema`, as pydantic's own members are.
            fields[f"p{place}"] = (hint, Field(default, alias=parameter.name, **words))
        config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
        arguments: type[BaseModel] = create_model("Arguments", __config__=config, **fields)  # type: ignore[call-overload]
        schema = {k: v for k, v in arguments.model_json_schema(schema_generator=_WithoutTitles).items() if k != "title"}
        tool_name = name or function.__name__.replace("_", "-")
        return Block(
            tool_name, function, ToolSpec(tool_name, summary.strip(), schema), arguments, context, stores or {}
        )

    return define(function) if function else define
