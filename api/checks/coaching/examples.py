"""Worked examples in the client's own tools, which stand before the chat. Each call comes with a short reason."""

from dataclasses import dataclass, replace
from itertools import takewhile

from tandem.actors.chat.dialects.grammar import as_schema
from tandem.actors.chat.dialects.values import to_json
from tandem.actors.chat.request import ChatMessage, ChatRequest, Json, Tool, ToolCall
from tandem.api.checks.check import Check, Objection, Proposal
from tandem.api.checks.coaching.chains import chains_shown, key_taken, name_argument
from tandem.api.checks.small.guesses import MARK, is_from_an_example
from tandem.api.checks.small.looks import edit_arguments, tool_of
from tandem.api.code.showing import overview
from tandem.api.reading.language import ENGLISH
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.tools import choices_of, command_argument

_MOTOR, _PARTS = "zorbo.cfg", "zorbo-parts.txt"
_PROJECT = {_PARTS: "zorbo wheel\nzorbo belt", _MOTOR: "[zorbo]\nspeed = 3\nsize = 3"}
_SAMPLES: dict[str, object] = {"number": 1, "integer": 1, "boolean": True, "array": [], "object": {}}


@dataclass(frozen=True, slots=True)
class _Step:
    reason: str
    tool: Tool
    arguments: Json
    result: str


@dataclass(frozen=True, slots=True)
class _Example:
    task: str
    steps: list[_Step]
    answer: str


def _edit(tool: Tool, reason: str, path: str, old: str, new: str) -> _Step:
    return _Step(reason, tool, edit_arguments(tool, path, old, new), f"Edited {path}")


def _on_files(ledger: Ledger) -> list[_Example]:
    shell, edit = tool_of(ledger, "shell"), tool_of(ledger, "edit")
    if not shell or not edit:
        return []
    change = _edit(edit, f"The speed is set in {_MOTOR}, in the line `speed = 3`.", _MOTOR, "speed = 3", "speed = 7")
    reason = f"The parts are listed in {_PARTS}. I keep its lines, and add one."
    addition = _edit(edit, reason, _PARTS, "zorbo belt", "zorbo belt\nzorbo gear")
    command = {command_argument(shell) or "": f"cp {_PARTS} zorbo-spare.txt"}
    copy = _Step("A command does that.", shell, command, "(no output)")
    return [
        _Example(
            f"{overview(list(_PROJECT), _PROJECT)}\n\nThe zorbo should run at speed 7.", [change], "Its speed is now 7."
        ),
        _Example("What size is the zorbo?", [], "Its size is 3."),
        _Example("We also need a zorbo gear.", [addition], "I have added it to the parts."),
        _Example("Keep a copy of the parts as zorbo-spare.txt.", [copy], "I have copied them."),
    ]


def _sample(tool: Tool, argument: str) -> object:
    schema = as_schema(tool.properties.get(argument))
    if choices := choices_of(tool, argument):
        return choices[0]
    return _SAMPLES.get(str(schema.get("type")), MARK)


def _required_samples(tool: Tool) -> Json:
    return {str(name): _sample(tool, str(name)) for name in tool.required}


def _on_records(ledger: Ledger, chain: list[Tool]) -> _Example:
    """From a name to a change, by way of the ids that looks give."""
    tool, *later = chain
    free_text = name_argument(ledger, tool)
    arguments = _required_samples(tool) | ({free_text: MARK} if free_text else {})
    language = ledger.opening_language or ENGLISH
    reason = language.searching.format(key=key_taken(ledger, later[0]), name=MARK)
    steps = []
    for number, following in enumerate(later, start=7):
        key, found = key_taken(ledger, following) or "", f"{MARK}-{number}"
        steps.append(_Step(reason, tool, arguments, to_json([{key: found, "name": MARK}])))
        tool, arguments = following, _required_samples(following) | {key: found}
        reason = language.found.format(key=key, name=MARK, value=found)
    steps.append(_Step(reason, tool, arguments, '{"ok": true}'))
    values = "".join(language.value.format(key=name, value=value) for name, value in arguments.items() if name != key)
    return _Example(
        language.task.format(tool=tool.name.replace("_", " "), name=MARK, values=values), steps, language.done
    )


def _messages(shown: list[_Example]) -> list[ChatMessage]:
    messages = []
    for example in shown:
        messages.append(ChatMessage("user", example.task))
        for step in example.steps:
            call = ToolCall(f"example{len(messages):02}", step.tool.name, to_json(step.arguments))
            messages.append(ChatMessage("assistant", step.reason, (call,)))
            messages.append(ChatMessage("tool", step.result, tool_call_id=call.id))
        messages.append(ChatMessage("assistant", example.answer))
    return messages


def examples(ledger: Ledger, request: ChatRequest) -> ChatRequest | None:
    shown = _on_files(ledger) or [_on_records(ledger, chain) for chain in chains_shown(ledger)]
    if not shown:
        return None
    system = list(takewhile(lambda message: message.role == "system", request.messages))
    return replace(request, messages=(*system, *_messages(shown), *request.messages[len(system) :]))


def copied_example(ledger: Ledger, proposal: Proposal) -> Objection | None:
    """Every value of an example holds the mark, so none can reach a change."""
    for action in map(ledger.action, proposal.calls):
        if is_from_an_example(ledger, action.arguments):
            fact = f"`{MARK}` is from an example, and no part of this request."
            return Objection(fact, "let through" if ledger.only_looks(action) else "withheld")
    return None


CHECK = Check(
    "examples",
    "Shows worked examples in the client's own tools.",
    whom="coached",
    prepare=examples,
    judge=copied_example,
)
