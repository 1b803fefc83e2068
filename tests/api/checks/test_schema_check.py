"""Arguments are checked against a whole schema, at a bounded cost."""

import pytest

from tandem.actors.chat.request import Tool
from tandem.api.checks.repair.schema_check import fault_in
from tests.support.guards import tool


def test_what_a_grammar_cannot_hold_is_checked_afterwards():
    tags = tool("tag", tags={"type": "array", "uniqueItems": True}, label={"pattern": "^(?!x)"})
    assert "non-unique" in fault_in({"tags": [1, 1]}, tags)
    assert "does not match" in fault_in({"label": "x"}, tags)
    assert fault_in({"tags": [1, 2], "label": "y"}, tags) is None


DOUBLING = {f"d{n}": {"anyOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)} | {"d40": {"type": "null"}}


@pytest.mark.parametrize(
    "schema", [{"pattern": "^(a|a)+$"}, {"$ref": "#/$defs/d0"}, {"$ref": "other.json"}, {"type": 3}]
)
def test_a_schema_that_cannot_be_checked_is_left_to_the_client(schema):
    parameters = {"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"a": schema}, "$defs": DOUBLING}
    assert fault_in({"a": "a" * 60 + "b"}, Tool("t", "", parameters)) is None
