"""Every guard and rule: what it does, and how often it has acted."""

from tandem.actors.chat.request import Json
from tandem.actors.messages.store import CountTagged
from tandem.api.checks.registry import CHECKS
from tandem.api.checks.review import OUTCOMES
from tandem.api.checks.rules.judging import PREFIX
from tandem.api.routes.common import Server, new_router
from tandem.packages.rules import Rule

router = new_router("/v1/conductor")


def _rule(name: str, rule: Rule, applies_to: list[str], source: str) -> Json:
    does = f"{rule.sentence} This rule can never match: {rule.flaw}." if rule.flaw else rule.sentence
    return {"name": name, "does": does, "applies_to": applies_to, "source": source}


@router.get("/guards")
async def list_guards(server: Server) -> Json:
    """`acted` counts the turns in the journal."""
    guards: list[Json] = [
        {
            "name": one.name,
            "does": one.does,
            "is_coaching": one.whom in ("small", "led", "coached"),
            "for": one.whom,
            "is_for_some": one.whom != "all",
        }
        for one in CHECKS.values()
    ]
    stored = server.documents.current.profiles.call_rules
    rules = [_rule(name, rule, list(rule.applies_to), "profiles") for name, rule in stored.items()]
    for worker in server.roster.values():
        rules += [_rule(name, rule, [f"worker/{worker.id}"], "WORKER.md") for name, rule in worker.rules.items()]
    tags = [f"turn/guard:{one['name']}" for one in guards] + [f"turn/guard:{PREFIX}{one['name']}" for one in rules]
    for one, count in zip(guards + rules, await server.peers.ask("store", CountTagged(tuple(tags))), strict=True):
        one["acted"] = count
    workers = [f"worker/{worker}" for worker in server.roster]
    return {
        "guards": guards,
        "rules": rules,
        "outcomes": OUTCOMES,
        "workers": workers,
        "reads_meanings": server.reading.has_decider,
    }
