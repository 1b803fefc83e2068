"""What a worker's model is shown of an MCP tool's result."""

import pytest
from mcp.types import CallToolResult

from tandem.actors.worker.mcp_tools import result_text

SAID = {"type": "text", "text": "Found it."}


@pytest.mark.parametrize(
    ("content", "structured", "shown"),
    [
        ([SAID, {"type": "resource", "resource": {"uri": "file:///a", "text": "Inside."}}], None, "Found it.\nInside."),
        ([SAID], {"id": 7}, 'Found it.\n{"id":7}'),
        ([SAID], {"result": "Found it."}, "Found it."),
        ([{"type": "text", "text": '{ "id": 7 }'}], {"id": 7}, '{ "id": 7 }'),
        ([{"type": "resource", "resource": {"uri": "file:///a", "blob": "AAAA"}}], None, "[resource left out]"),
    ],
)
def test_no_text_is_lost_or_shown_twice(content, structured, shown):
    assert result_text(CallToolResult.model_validate({"content": content, "structuredContent": structured})) == shown
