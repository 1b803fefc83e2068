"""A block: a Python function that a worker can call as a tool."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic.fields import FieldInfo
from pydantic.json_schema import GenerateJsonSchema

_DOCUMENTED_ARGUMENT = re.compile(r"^\s+(\w+)(?: \([^)]*\))?: (.+)$", re.MULTILINE)
_REQUIRED = ...  # pydantic's default for a field that has none


@dataclass(frozen=True, slots=True)
class Context:
    """A block gets one by annotating a parameter with this type, which the model never sees."""

    worker: str
    settings: Mapping[str, Any]
    stores: Mapping[str, Any]
    ask: Callable[..., dict[str, Any]]  # /v1/laya/ask, with its fields as keywords


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]
    annotations: dict[str, Any] | None = None  # an MCP server's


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
        keywords = {}
        for key, info in self.arguments.model_fields.items():
            keywords[str(info.alias)] = getattr(checked, key)
        if self.context_parameter:
            keywords[self.context_parameter] = context
        return keywords


def block(
    function: Callable[..., Any] | None = None,
    *,
    name: str | None = None,
    stores: Mapping[str, Callable[[], Any]] | None = None,
) -> Any:
    """The schema comes from the signature, the words from the docstring and its `Args:` section.

    `name` defaults to the function's, with hyphens.
    `stores` maps a name to the function that opens that store.
    """

    def define(function: Callable[..., Any]) -> Block:
        summary, _, args_section = (inspect.getdoc(function) or "").partition("Args:\n")
        descriptions = dict(_DOCUMENTED_ARGUMENT.findall(args_section))
        arguments, context_parameter = _read_signature(function, descriptions)
        schema = arguments.model_json_schema(schema_generator=_WithoutTitles)
        schema.pop("title", None)
        tool_name = name or function.__name__.replace("_", "-")
        return Block(
            name=tool_name,
            function=function,
            spec=ToolSpec(tool_name, summary.strip(), schema),
            arguments=arguments,
            context_parameter=context_parameter,
            stores=stores or {},
        )

    if function:
        return define(function)
    return define


def _read_signature(
    function: Callable[..., Any],
    descriptions: Mapping[str, str],
) -> tuple[type[BaseModel], str | None]:
    """The model of its arguments, and the name of the parameter that takes the context."""
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    context_parameter = None
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"a block takes named parameters only, and `{parameter}` is not one")
        hint = hints.get(parameter.name, Any)
        if hint is Context:
            context_parameter = parameter.name
        else:
            fields[f"p{position}"] = _field_of(parameter, hint, descriptions.get(parameter.name))
    config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
    return create_model("Arguments", __config__=config, **fields), context_parameter


def _field_of(parameter: inspect.Parameter, hint: Any, description: str | None) -> tuple[Any, Any]:
    default = parameter.default
    if default is parameter.empty:
        default = _REQUIRED
    elif isinstance(default, FieldInfo):  # `amount: float = Field(gt=0)`
        info = default
        hint = Annotated[hint, info]
        default = _REQUIRED if info.is_required() else info.get_default(call_default_factory=True)
    # An alias lets a parameter be called `json` or `schema`, as pydantic's own members are.
    options: dict[str, Any] = {"alias": parameter.name}
    if description is not None:
        options["description"] = description
    return hint, Field(default, **options)
