"""An edit that a client refuses to run has changed nothing, in whichever words the client says so."""

from dataclasses import replace

import pytest

from tandem.actors.chat.request import ChatMessage
from tests.support.guards import FILES, call, chat, ledger_of, no_decider, tool

# The system prompt and the tools by which each is known.
CLIENTS = {
    "pi": ("A coding assistant operating inside pi", FILES),
    "opencode": ("", (tool("read", "filePath"), *FILES[1:])),
    "codex": ("You are a coding agent running in the Codex CLI", FILES),
}


def has_changed_anything(client, result):
    prompt, tools = CLIENTS[client]
    request = chat("Go.", (call("edit", path="a.py", old="1"), result), tools=tools)
    request = replace(request, messages=(ChatMessage("system", prompt), *request.messages))
    return ledger_of(request, no_decider).has_changed_anything()


@pytest.mark.parametrize(
    ("client", "result"),
    [
        ("pi", 'Tool call "edit" was not executed: the response hit the output token limit.'),
        ("pi", 'Validation failed for tool "edit":\n  - edits: is required'),
        ("pi", "Tool edit not found"),
        ("pi", "Tool execution was blocked"),
        ("pi", "Operation aborted"),
        ("pi", "Edit tool input is invalid."),
        ("pi", "edits[0].oldText must not be empty in a.py."),
        ("pi", "edits[0] and edits[1] overlap in a.py."),
        ("opencode", "The edit tool was called with invalid arguments: []"),
        ("opencode", "The arguments provided to the tool are invalid: JSON parsing failed"),
        ("codex", "failed to parse function arguments: EOF while parsing a string"),
    ],
)
def test_a_refused_edit_is_no_change(client, result):
    assert not has_changed_anything(client, result)
    assert has_changed_anything(client, "Successfully replaced 1 block(s) in a.py.")


@pytest.mark.parametrize("output", ["Tool ruff not found, skipping it\n3 files", "Operation aborted once, retrying"])
def test_output_that_only_opens_like_a_refusal_is_none(output):
    assert has_changed_anything("pi", output)
