"""`tandem rules`: the owner's own limits on what a model may call."""

import asyncio
import json
from pathlib import Path
from typing import Annotated, Literal

import typer
import yaml
from pydantic import ValidationError
from typer import Argument, Option

from tandem.actors.chat.request import Effect, Json, ToolCall
from tandem.actors.errors import TandemError
from tandem.actors.settings import Settings
from tandem.ops.client import Client
from tandem.ops.commands.document_edits import editing
from tandem.ops.frontends.terminal_text import printable
from tandem.ops.options import AsJson, Home, Url
from tandem.packages.rules import Rule
from tandem.packages.shipped import TEXTS

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Deny calls, ask first, or require one.")

Verb = Annotated[Literal["deny", "ask", "require"], Argument()]
_PATTERNS = "command:WORDS, tool:NAME [ARGUMENT=VALUE], file:PATH, path:PATH, outside:project, or effect:destroys."
Calls = Annotated[str, Argument(help=_PATTERNS)]
Before = Annotated[str | None, Option(help="For require: the calls that must wait for it, or `answer`.")]
After = Annotated[str | None, Option(help="For require: the calls after which it is due again.")]
Scope = Annotated[list[str] | None, Option("--for", help="A profile, or worker/ID. [default: every chat]")]


def _rule(verb: str, calls: str, before: str | None, after: str | None, reason: str = "") -> Rule:
    try:
        rule = Rule.model_validate({verb: calls, "before": before, "after": after, "reason": reason})
    except ValidationError as error:
        raise TandemError(f"That is no rule: {error.errors()[0]['msg'].removeprefix('Value error, ')}.") from None
    if rule.flaw:
        raise TandemError(f"That rule can never match: {rule.flaw}.")
    return rule


def _preset(name: str) -> dict[str, Rule]:
    presets = yaml.safe_load((TEXTS / "rule-presets.yaml").read_bytes())
    if name not in presets:
        raise TandemError(f"There is no preset {name[:80]!r}; there is {', '.join(presets)}.")
    return {key: Rule.model_validate(rule) for key, rule in presets[name].items()}


def _stored(rules: Json, entry: Json, names: list[str]) -> str:
    """Under the first of these names that is free, or that holds this very rule."""
    name = next((one for one in names if rules.get(one, entry) == entry), None)
    if name is None:
        raise TandemError(f"There is already a rule {names[0]}; remove it, or give another --name.")
    rules[name] = entry
    return name


@app.command()
def add(
    verb: Annotated[Literal["deny", "ask", "require"] | None, Argument()] = None,
    calls: Annotated[str | None, Argument(help=_PATTERNS)] = None,
    preset: Annotated[str | None, Option(metavar="careful", help="Add a starting set, in place of one rule.")] = None,
    before: Before = None,
    after: After = None,
    scope: Scope = None,
    reason: Annotated[str, Option(help="The model is told it.")] = "",
    name: Annotated[str | None, Option(help="[default: made of its words]")] = None,
    url: Url = None,
    home: Home = None,
) -> None:
    """Add a rule. It holds from the next request on."""
    if preset and not (verb or calls or before or after or reason or name):
        wanted = _preset(preset)
    elif verb and calls and not preset:
        rule = _rule(verb, calls, before, after, reason)
        wanted = {name or rule.default_name: rule}
    else:
        raise TandemError('Give either a rule, such as deny "command:git push", or --preset careful alone.')
    client, lines = Client(url, home), []
    with editing(client, f"Add the rules {', '.join(wanted)}", "profiles") as documents:
        rules = documents["profiles"].setdefault("call_rules", {})
        for first, rule in wanted.items():
            others = [] if name else [f"{first}-{number}" for number in range(2, len(rules) + 2)]
            stored = _stored(rules, rule.model_dump() | {"applies_to": scope or []}, [first, *others])
            lines.append(f"Added {stored}, for {', '.join(scope or ['every chat'])}. {rule.sentence}")
    print("\n".join(lines))
    is_about_effects = any(calls.startswith("effect") for rule in wanted.values() for calls in rule.patterns.values())
    if is_about_effects and not client.call("GET", "/v1/conductor/guards")["reads_meanings"]:
        print(
            "This server runs without the decider minilm, so it cannot learn what a tool does. The rule stops each "
            "tool that is no shell or file tool, until you state its effect with `tandem rules effect`."
        )


@app.command("test")
def test_call(
    call: Annotated[str, Argument(metavar="COMMAND", help="A shell line, or with --tool a JSON object of arguments.")],
    tool: Annotated[str | None, Option(help="The name of a tool that is no shell.")] = None,
    url: Url = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Say how a call is read, and which rules name it. Nothing is run, and this folder counts as the project."""
    if tool and not ToolCall("", tool, call).has_whole_arguments:
        raise TandemError("""With --tool, give the arguments as a JSON object, such as '{"path": "a.txt"}'.""")
    body = {"tool": tool, "arguments": ToolCall("", tool, call).parsed_arguments()} if tool else {"command": call}
    found = Client(url, home).call("POST", "/v1/conductor/rules/test", body | {"folder": str(Path.cwd())})
    if as_json:
        print(json.dumps(found))
        return
    lines = [f"Runs: {program}" for program in found["programs"]] + [f"Changes: {file}" for file in found["files"]]
    lines.append(f"Effect: {found['effect']}")
    lines += [f"{one['name']} names it, under `{one['part']}`. {one['does']} {one['doubt']}" for one in found["rules"]]
    print("\n".join(printable(line).rstrip() for line in lines))
    if not found["rules"]:
        print("No rule names it.")


async def _tried_on_a_file(rule: Rule, path: Path) -> Json:
    from tandem.api.checks.rules.trial import stopped_answers
    from tandem.api.reading.meanings import Meanings
    from tandem.ops.measure.sessions import read_sessions
    from tandem.ops.measure.suites.meanings import minilm_in_process

    sessions = read_sessions(path)
    ask = minilm_in_process(Settings())
    stopped = [
        {"session": session.id} | answer
        for session in sessions
        async for answer in stopped_answers(rule, session.request, {}, Meanings(ask))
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
