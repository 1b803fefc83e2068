"""The router's accuracy on cases that it was never fitted to, and the time that it takes."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

from tandem.actors.chat.request import Json
from tandem.ops.bench.instant_backend import instant_backend, serve_arguments
from tandem.ops.bench.traffic import AGENT_TOOLS, filler, story, timed, tool_turn, user
from tandem.ops.client import Client
from tandem.ops.launch import Launched
from tandem.ops.measure.figures import CASES, Figure, Options, json_lines, medians, scratch, share
from tandem.ops.measure.subjects import RAW

_BUSY_TOKENS = 2_000
# The public set's categories are not Tandem's classes; these are the classes that count as right for each.
_VICUNA = {"coding": {"code_edit"}, "writing": {"writing"}, "roleplay": {"chat", "writing"}}
_VICUNA_QUESTIONS = {"research", "chat"}
_ARENA = {"coding": {"code_edit", "debug", "design_ui"}, "creative_writing": {"writing"}, "math": {"research", "chat"}}


def _explain(client: Client, prompt: str, previous: str | None = None) -> Json:
    messages = []
    if previous:
        messages += [user(previous), {"role": "assistant", "content": "Done."}]
    messages.append(user(prompt))
    plan: Json = client.call("POST", "/v1/conductor/explain", {"messages": messages})
    return plan


def _vicuna_accuracy(client: Client, cases: list[Json]) -> Figure:
    right = 0
    for case in cases:
        found = _explain(client, case["turns"][0])["class"]
        if found in _VICUNA.get(case["category"], _VICUNA_QUESTIONS):
            right += 1
    percent = 100 * right / len(cases)
    return Figure(f"class right, of {len(cases)} Vicuna prompts", "tandem", percent, "%")


def _arena_accuracy(client: Client, cases: list[Json], half: str) -> Iterator[Figure]:
    """Within each category, the halves take turns."""
    right = {}
    for category, classes in _ARENA.items():
        chosen = [case for case in cases if case["category"] == category][half == "report" :: 2]
        right[category] = [_explain(client, case["turns"][0])["class"] in classes for case in chosen]
    right = {"Arena": [one for group in right.values() for one in group]} | right
    for name, group in right.items():
        yield Figure(f"class right, of {len(group)} {name} prompts", "tandem", 100 * sum(group) / len(group), "%")


def measure(options: Options) -> Iterator[Figure]:
    client = options.client()
    cases = json_lines(CASES / "classes-score.jsonl")
    plans = [_explain(client, case["prompt"], case.get("previous")) for case in cases]
    right = sum(plan["class"] == case["class"] for plan, case in zip(plans, cases, strict=True))
    percent = 100 * right / len(cases)
    yield Figure(f"class right, of {len(cases)} held-back prompts", "tandem", percent, "%")
    for stage, count in Counter(plan["decided_by"] for plan in plans).items():
        yield Figure("decided by", stage, count, "prompts")
    prompts = [case["prompt"] for case in cases]
    if options.data:
        yield _vicuna_accuracy(client, json_lines(options.data / "prompts-vicuna.jsonl"))
        arena = json_lines(options.data / "prompts-arena.jsonl")
        yield from _arena_accuracy(client, arena, options.half)
        prompts = [case["turns"][0] for case in arena]
    yield from _planning_time(prompts)
    yield from _beside_a_long_prompt(client, prompts)


def _beside_a_long_prompt(client: Client, prompts: list[str]) -> Iterator[Figure]:
    """Reading a prompt is the busiest that the device gets."""
    chance = random.Random()
    plans: list[Json] = []
    times_ms = []
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(timed, client, story(chance, 1, after=filler(_BUSY_TOKENS, chance)), RAW)
        while not wait([reading], timeout=0.5).done:
            started_at = time.perf_counter()
            plans.append(_explain(client, f"{chance.choice(prompts)} ({len(plans)})"))
            times_ms.append((time.perf_counter() - started_at) * 1000)
    if plans:
        yield share("routed while a prompt is read", "tandem", ["router" not in plan["fallbacks"] for plan in plans])
        yield from medians("planning meanwhile", {"tandem": times_ms}, "ms")


def _planning_time(prompts: list[str]) -> Iterator[Figure]:
    """As the journal has it, on a new server, to which every prompt is new."""
    with scratch() as folder, instant_backend() as backend:
        arguments = serve_arguments(backend, deciders="minilm")
        with Launched(folder / "home", *arguments) as server:
            client = server.client()
            for prompt in prompts:
                for messages in ([user(prompt)], [user(prompt), *tool_turn(0, "exit code 0")]):
                    timed(client, {"messages": messages, "tools": AGENT_TOOLS})
            rows = client.call("GET", "/v1/conductor/journal?kind=turn&limit=1000")["rows"]
    for name, tool_turns in (("planning a new message", False), ("planning a tool turn", True)):
        times_ms = [row["planning_ms"] for row in rows if row["tool_turn"] == tool_turns]
        yield from medians(name, {"tandem": times_ms}, "ms")
