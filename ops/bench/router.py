"""The router's accuracy on cases that it was never fitted to, and the time that it takes."""

from collections import Counter
from collections.abc import Iterator

from tandem.actors.chat import Json
from tandem.ops.bench.figures import CASES, Figure, Options, json_lines, medians, scratch
from tandem.ops.bench.instant_backend import instant_backend
from tandem.ops.bench.traffic import AGENT_TOOLS, timed, tool_turn, user
from tandem.ops.launch import Launched

# The public set's categories are not Tandem's classes; these are the classes that count as right for each.
_VICUNA = {"coding": {"code_edit"}, "writing": {"writing"}, "roleplay": {"chat", "writing"}}
_VICUNA_QUESTIONS = {"research", "chat"}


def measure(options: Options) -> Iterator[Figure]:
    client, cases = options.client(), json_lines(CASES / "classes-score.jsonl")

    def explained(case: Json) -> Json:
        before = [user(case["previous"]), {"role": "assistant", "content": "Done."}] if case.get("previous") else []
        plan: Json = client.call("POST", "/v1/conductor/explain", {"messages": [*before, user(case["prompt"])]})
        return plan

    plans = list(map(explained, cases))
    right = sum(plan["class"] == case["class"] for plan, case in zip(plans, cases, strict=True))
    yield Figure(f"class right, of {len(cases)} held-back prompts", "tandem", 100 * right / len(cases), "%")
    for stage, count in Counter(plan["decided_by"] for plan in plans).items():
        yield Figure("decided by", stage, count, "prompts")
    if options.data:
        public = json_lines(options.data / "prompts-vicuna.jsonl")
        classes = [explained({"prompt": case["turns"][0]})["class"] for case in public]
        right = sum(
            found in _VICUNA.get(case["category"], _VICUNA_QUESTIONS)
            for found, case in zip(classes, public, strict=True)
        )
        yield Figure(f"class right, of {len(public)} Vicuna prompts", "tandem", 100 * right / len(public), "%")
    yield from _planning_time([case["prompt"] for case in cases])


def _planning_time(prompts: list[str]) -> Iterator[Figure]:
    """As the journal has it, on a new server, to which every prompt is new."""
    with scratch() as folder, instant_backend() as backend:
        arguments = ("--backend", f"up={backend}", "--model", "backend:up/any", "--deciders", "minilm")
        with Launched(folder / "home", *arguments) as server:
            client = server.client()
            for prompt in prompts:
                for messages in ([user(prompt)], [user(prompt), *tool_turn(0, "exit code 0")]):
                    timed(client, {"messages": messages, "tools": AGENT_TOOLS})
            rows = client.call("GET", "/v1/conductor/journal?kind=turn&limit=1000")["rows"]
    for name, tool_turns in (("planning a new message", False), ("planning a tool turn", True)):
        yield from medians(name, {"tandem": [r["planning_ms"] for r in rows if r["tool_turn"] == tool_turns]}, "ms")
