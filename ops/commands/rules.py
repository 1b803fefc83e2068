"""`tandem rules`: the owner's own limits on what a model may call."""

import asyncio
import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from pydantic import ValidationError
from typer import Argument, Option

from tandem.actors.chat.request import Effect, Json
from tandem.actors.errors import TandemError
from tandem.actors.settings import Settings
from tandem.ops.client import Client
from tandem.ops.commands.document_edits import editing
from tandem.ops.frontends.terminal_text import printable
from tandem.ops.options import AsJson, Home, Url
from tandem.packages.rules import Rule

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Deny calls, ask first, or require one.")

Verb = Annotated[Literal["deny", "ask", "require"], Argument()]
Calls = Annotated[str, Argument(help="command:WORDS, tool:NAME [ARGUMENT=VALUE], file:PATH, or effect:destroys.")]
Before = Annotated[str | None, Option(help="For require: the calls that must wait for it, or `answer`.")]
After = Annotated[str | None, Option(help="For require: the calls after which it is due again.")]
Scope = Annotated[list[str] | None, Option("--for", help="A profile, or worker/ID. [default: every chat]")]


def _rule(verb: str, calls: str, before: str | None, after: str | None, reason: str = "") -> Rule:
    try:
        return Rule.model_validate({verb: calls, "before": before, "after": after, "reason": reason})
    except ValidationError as error:
        raise TandemError(f"That is no rule: {error.errors()[0]['msg'].removeprefix('Value error, ')}.") from None


@app.command()
def add(
    verb: Verb,
    calls: Calls,
    before: Before = None,
    after: After = None,
    scope: Scope = None,
    reason: Annotated[str, Option(help="The model is told it.")] = "",
    name: Annotated[str | None, Option(help="[default: made of its words]")] = None,
    url: Url = None,
    home: Home = None,
) -> None:
    """Add a rule. It holds from the next request on."""
    rule = _rule(verb, calls, before, after, reason)
    entry = rule.model_dump() | {"applies_to": scope or []}
    with editing(Client(url, home), f"Add the rule {name or rule.default_name}", "profiles") as documents:
        rules = documents["profiles"].setdefault("call_rules", {})
        names = [name] if name else [rule.default_name, *(f"{rule.default_name}-{n}" for n in range(2, len(rules) + 2))]
        name = next((one for one in names if rules.get(one, entry) == entry), None)
        if name is None:
            raise TandemError(f"There is already a rule {names[0]}; remove it, or give another --name.")
        rules[name] = entry
    print(f"Added {name}, for {', '.join(scope or ['every chat'])}. {rule.sentence}")


async def _tried_on_a_file(rule: Rule, path: Path) -> Json:
    from tandem.api.facts.meanings import Known, Meanings
    from tandem.api.rules.trial import stopped_answers
    from tandem.ops.measure.sessions import read_sessions
    from tandem.ops.measure.suites.meanings import minilm_in_process

    sessions = read_sessions(path)
    ask = minilm_in_process(Settings())
    known: Known = {}
    stopped = [
        {"session": session.id} | answer
        for session in sessions
        async for answer in stopped_answers(rule, session.request, {}, Meanings(ask, known))
    ]
    return {"sessions": len(sessions), "stopped": stopped}


@app.command("try")
def try_rule(
    verb: Verb,
    calls: Calls,
    before: Before = None,
    after: After = None,
    scope: Scope = None,
    data: Annotated[Path | None, Option(exists=True, help="Recorded sessions. [default: the server's traces]")] = None,
    url: Url = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Show what a rule would have stopped in past sessions. Nothing is saved."""
    rule = _rule(verb, calls, before, after)
    if data:
        found = asyncio.run(_tried_on_a_file(rule, data))
    else:
        found = Client(url, home).call(
            "POST", "/v1/conductor/rules/try", rule.model_dump() | {"applies_to": scope or []}
        )
    if as_json:
        print(json.dumps(found))
        return
    for one in found["stopped"]:
        print(printable(f"{one['session']}, step {one['step']}: {' '.join(one['answer'].split())}"))
    print(rule.sentence)
    print(f"Answers that it would have stopped: {len(found['stopped'])}. Sessions tried: {found['sessions']}.")


@app.command("list")
def list_rules(url: Url = None, home: Home = None, as_json: AsJson = False) -> None:
    """Each rule, whom it holds for, and in how many turns it has acted."""
    rules = Client(url, home).call("GET", "/v1/conductor/guards")["rules"]
    if as_json:
        print(json.dumps({"rules": rules}))
        return
    for rule in rules:
        scope = ", ".join(rule["applies_to"]) or "every chat"
        print(f"{rule['name']} (for {scope}; turns in which it acted: {rule['acted']})\n  {rule['does']}")
    if not rules:
        print('There are no rules. Add one, such as: tandem rules add deny "command:git push"')


@app.command("rm")
def remove(name: str, url: Url = None, home: Home = None) -> None:
    """Remove a rule. The history of the profiles document keeps it."""
    with editing(Client(url, home), f"Remove the rule {name}", "profiles") as documents:
        if documents["profiles"].get("call_rules", {}).pop(name, None) is None:
            raise TandemError(f"The profiles document has no rule {name!r}; see `tandem rules list`.")
    print(f"Removed {name}.")


@app.command()
def effect(
    tool: str,
    does: Annotated[Effect, Argument()],
    scope: Annotated[list[str] | None, Option("--for", help="A profile. [default: all]")] = None,
    url: Url = None,
    home: Home = None,
) -> None:
    """Say whether a tool looks, changes or destroys. Guards and rules go by that."""
    with editing(Client(url, home), f"{tool[:200]} {does}", "profiles") as documents:
        profiles = documents["profiles"]["profiles"]
        if unknown := set(scope or ()) - profiles.keys():
            raise TandemError(f"There is no profile {min(unknown)!r}; there are {', '.join(profiles)}.")
        for name in scope or profiles:
            profiles[name].setdefault("effects", {})[tool] = does
    print(f"{tool} {does}, in {', '.join(scope or ['every profile'])}.")
