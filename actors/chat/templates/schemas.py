"""Tools' schemas, reworded for the templates that stumble over valid ones."""

from typing import Any

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.markers import SEAM
from tandem.actors.chat.request import Json

_KEYWORDS = ("description", "nullable", "properties", "required", "type")


def with_keywords_disguised(schema: Any) -> Any:
    """Gemma 4's template leaves out an argument that is named like a keyword, such as `description`."""
    if not isinstance(schema, dict):
        return schema
    reworded = dict(schema)
    if "items" in schema:
        reworded["items"] = with_keywords_disguised(schema["items"])
    if isinstance(properties := schema.get("properties"), dict):
        reworded["properties"] = {_disguised(name): with_keywords_disguised(properties[name]) for name in properties}
    return reworded


def with_defaults_as_text(schema: Json) -> Json:
    """Harmony's template fails on a choice whose default is no string."""
    properties = schema.get("properties")
    if not isinstance(properties, dict):
        return schema
    return schema | {"properties": {name: _with_default_as_text(value) for name, value in properties.items()}}


def _disguised(name: str) -> str:
    return name + SEAM if name in _KEYWORDS else name


def _with_default_as_text(schema: Any) -> Any:
    is_choice = isinstance(schema, dict) and ("enum" in schema or "oneOf" in schema)
    if is_choice and not isinstance(schema.get("default", ""), str):
        return schema | {"default": to_json(schema["default"])}
    return schema
