"""What a request's tools can do, read off their schemas."""

import re
from collections.abc import Iterable
from typing import Literal

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.request import Tool
from tandem.packages.package import Capability

_COMMANDS = {"command", "cmd", "commandline", "shellcommand"}
_PATHS = {"path", "filepath", "filename", "file", "absolutepath", "targetfile", "relativepath"}
_CONTENTS = {"content", "contents", "text", "filetext", "filecontent", "data", "body"}
# These have the arguments of a shell or a file tool, and do not work on the user's machine.
_ELSEWHERE = {"kb", "knowledge", "memory", "memories", "note", "notes", "skill", "skills", "sql", "redis"}
_ELSEWHERE |= {"wiki", "http"}
_READING = {"read", "view", "cat", "open", "show", "get", "load"}
# A schema does not tell `read(path)` from `delete(path)`, or `write` from `append`, so the name must.
_READER = re.compile(r"(?:read|view|cat|(?:open|show|get|load) file)(?: (?:text|files?|contents?))*")
_WRITER = re.compile(r"(?:file )?(?:write|save)|(?:overwrite|save|create|put|write)(?: to| new| text)? file")

Kind = Literal["read", "write", "edit", "shell", "other"]


def _plain(names: Iterable[object]) -> set[str]:
    return {re.sub(r"[^a-z]", "", str(name).lower()) for name in names}


def _argument_among(tool: Tool, names: set[str]) -> str | None:
    return next((name for name in tool.properties if _plain([name]) & names), None)


def path_argument(tool: Tool) -> str | None:
    return _argument_among(tool, _PATHS)


def content_argument(tool: Tool) -> str | None:
    return _argument_among(tool, _CONTENTS)


def command_argument(tool: Tool) -> str | None:
    return _argument_among(tool, _COMMANDS)


def synonyms_of(argument: str) -> set[str]:
    """In lower case, and without underscores."""
    return next((names for names in (_PATHS, _CONTENTS, _COMMANDS) if _plain([argument]) & names), set())


def spelt_out(name: str) -> str:
    """`mcp__files__readText` is "read text"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]+", " ", name.rpartition("__")[2]).lower()


def name_words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", spelt_out(name.replace("__", "_"))))


def kind_of(tool: Tool) -> Kind:
    if "shell" in abilities_of(tool):
        return "shell"
    if not path_argument(tool):
        return "other"
    if any(name_words(key) & {"old", "edits"} for key in tool.properties):
        return "edit"
    if content_argument(tool):
        return "write" if _WRITER.fullmatch(spelt_out(tool.name)) else "other"
    return "read" if _READER.fullmatch(spelt_out(tool.name)) else "other"


def abilities_of(tool: Tool) -> set[Capability]:
    words = name_words(tool.name)
    if words & _ELSEWHERE:
        return set()
    offered = _plain(tool.properties)
    # A schema that requires nothing says nothing, so then every argument counts.
    needed = _plain(tool.required) or offered
    abilities: set[Capability] = set()
    commands = [name for name in tool.properties if _plain([name]) & _COMMANDS & needed]
    if any(not choices_of(tool, name) for name in commands):  # an editor's are view, create and insert
        abilities.add("shell")
    if needed & _PATHS and offered & _CONTENTS:
        abilities.add("file_write")
    elif needed & _PATHS and words & _READING:
        abilities.add("file_read")
    return abilities


def abilities(tools: Iterable[Tool]) -> frozenset[Capability]:
    return frozenset(ability for tool in tools for ability in abilities_of(tool))


def signature(tool: Tool) -> str:
    """As the tool card shows it: `write(path*, content*) takes a path`."""
    arguments = [f"{name}*" if name in tool.required else name for name in tool.properties]
    text = f"{tool.name}({', '.join(arguments)})"
    if path_argument(tool):
        text += " takes a path"
    return text


def is_named_as_a_look(tool: Tool) -> bool:
    """By the convention of APIs. A name such as `get_or_create` keeps to none."""
    verb, *rest = spelt_out(tool.name.rpartition("__")[2]).split() or [""]
    return verb in ("get", "list", "search", "find", "read") and not {"and", "or", "replace"}.intersection(rest)


def choices_of(tool: Tool, argument: str) -> list[object]:
    """Empty if it takes any value. Pydantic puts those of an optional argument under `anyOf`."""
    schema = as_schema(tool.properties.get(argument))
    branches = others if isinstance(others := schema.get("anyOf"), list) else []
    lists = (as_schema(branch).get("enum") for branch in (schema, *branches))
    return [choice for choices in lists if isinstance(choices, list) for choice in choices]
