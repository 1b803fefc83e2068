"""What the owner's rules make of one call."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, Tool, ToolCall
from tandem.api.checks.rules.trial import naming_rules
from tandem.api.checks.switches import guarding_profile
from tandem.api.reading.ledger import Ledger
from tandem.api.routes.common import Server, new_router
from tandem.packages.rules import Rule

router = new_router("/v1/conductor/rules")


class TestedCall(BaseModel, extra="forbid"):
    command: str | None = None
    tool: str | None = Field(None, max_length=200)
    arguments: Json = Field(default_factory=dict)
    folder: str = Field("", max_length=4_096)  # the project's

    @model_validator(mode="after")
    def _is_one_call(self) -> Self:
        if (self.command is None) == (self.tool is None):
            raise ValueError("give either `command`, or `tool` with its `arguments`")
        return self


@router.post("/test")
async def test_call(body: TestedCall, server: Server) -> Json:
    """Against every rule, whomever it holds for."""
    arguments = body.arguments if body.tool else {"command": body.command}
    call = ToolCall("", body.tool or "bash", to_json(arguments))
    tool = Tool(call.name, parameters={"properties": {key: {} for key in arguments}})
    profiles = server.documents.current.profiles
    effects = guarding_profile("tools" if body.tool else "coding", profiles).effects
    ledger = Ledger(ChatRequest((ChatMessage("user"),), (tool,)), effects, server.reading.for_a_turn())
    ledger.project_folder = body.folder.rstrip("/")
    rules: dict[str, Rule] = dict(profiles.call_rules)
    for worker in server.roster.values():
        rules |= worker.rules
    return await ledger.settled(lambda: naming_rules(ledger, rules, call), [call])
