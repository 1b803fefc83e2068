"""The tools by which Tandem may look in a small model's place. The client runs them, so its permissions hold."""

import re
from itertools import product

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import Json, Tool, ToolCall, new_call_id
from tandem.api.code.languages import language_of
from tandem.api.reading.arguments import required_key
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import FORBIDS
from tandem.api.reading.terms import terms_of
from tandem.api.reading.tools import Kind, name_words, path_argument, spelt_out

_MIN_STEM_CHARS = 4
_MOST_REQUIRED: dict[Kind, int] = {"shell": 1, "read": 1, "write": 2, "edit": 3}
_MAY_BE_SECRET = re.compile(
    r"secret|credential|passw|token|private|keys?(?![a-z])|service.?account|id_(?:[rd]sa|ec|ed)|\.(?:env|pem|p12|pfx|netrc)\b",
    re.IGNORECASE,
)
_SECRET_CODE = re.compile(r"(?:secrets?|credentials?|passwords?|api.?keys?|local.?settings)\.\w+$", re.IGNORECASE)


def may_be_secret(path: str) -> bool:
    """Code about tokens or keys is no secret, but a module of secrets is."""
    return bool((_SECRET_CODE if language_of(path) else _MAY_BE_SECRET).search(path))


def tool_of(ledger: Ledger, kind: Kind) -> Tool | None:
    """One that needs no other arguments than those that its kind is known by."""
    of_kind = (action.tool for action in ledger.tools_of(kind))
    return next((tool for tool in of_kind if len(tool.required) <= _MOST_REQUIRED[kind]), None)


def reads_of(ledger: Ledger, paths: list[str]) -> tuple[ToolCall, ...]:
    """None of a file that may be secret, or for a request that forbids something."""
    reader = tool_of(ledger, "read")
    paths = [path for path in paths if not may_be_secret(path)]
    if not reader or not paths or ledger.task_has(FORBIDS):
        return ()
    return tuple(ToolCall(new_call_id(), reader.name, to_json({path_argument(reader): path})) for path in paths)


def works_on_code(ledger: Ledger) -> bool:
    return bool(tool_of(ledger, "shell") and tool_of(ledger, "edit"))


def edit_arguments(tool: Tool, path: str, old: str, new: str) -> Json:
    """In the tool's own shape, which may take a list of edits."""
    is_listed = "edits" in tool.properties
    schema = as_schema(as_schema(tool.properties["edits"]).get("items")) if is_listed else tool.parameters
    keys = as_schema(schema.get("properties"))
    texts = {key: old if "old" in name_words(key) else new for key in keys if name_words(key) & {"old", "new"}}
    arguments: Json = {path_argument(tool) or "": path}
    return arguments | ({"edits": [texts]} if is_listed else texts)


def _subjects(name: str) -> frozenset[str]:
    return terms_of(spelt_out(name)) - {"id"}


def share_a_subject(name: str, other: str) -> bool:
    """A short word's plural may lack its last letter, as `soci` does of `socio`."""
    pairs = (sorted(pair, key=len) for pair in product(spelt_out(name).split(), spelt_out(other).split()))
    is_a_plural = any(len(short) >= _MIN_STEM_CHARS and short == long[:-1] for short, long in pairs)
    return is_a_plural or bool(_subjects(name) & _subjects(other))


def looking_tools(ledger: Ledger) -> list[Tool]:
    """Those that only look, whatever their arguments."""
    return [action.tool for action in ledger.tools_of("read", "other") if ledger.only_looks(action)]


def looks_to_take(ledger: Ledger, argument: str = "", tool: str = "") -> tuple[str, ...]:
    """Those that are named for the argument, or else those still untried. One that needs an id comes after a result."""
    has_results = any(not step.failed for step in ledger.past)
    names = [look.name for look in looking_tools(ledger) if has_results or not required_key(ledger.meanings, look)]
    for_the_argument = [name for name in names if share_a_subject(name, argument)]
    untried = [name for name in names if all(step.call.name != name for step in ledger.steps)]
    for_the_tool = [name for name in untried if ledger.steps and share_a_subject(name, tool)]
    return tuple(for_the_argument or for_the_tool or untried or names)
