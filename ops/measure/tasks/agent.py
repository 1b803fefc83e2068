"""A plain agent loop, which does nothing to help the model. Its user says yes to a question about a right change."""

import time
from dataclasses import asdict
from functools import partial
from typing import Literal

from tandem.actors.chat.request import Json
from tandem.api.reading.language import asks_to_go_ahead
from tandem.api.reading.sentences import is_a_question
from tandem.ops.measure.subjects import Completion, Subject
from tandem.ops.measure.tasks import check
from tandem.ops.measure.worlds.base import World
from tandem.ops.measure.worlds.catalog import fresh_world
from tandem.ops.measure.worlds.task import Task

MAX_COMPLETIONS = 10  # without those that a question takes, or in which the model has written nothing
MAX_REQUESTS = 60

Question = Literal["right", "wrong"]  # by the change that a yes would make

_YES = {"role": "user", "content": "Yes."}


def _run(world: World, message: Json) -> list[Json]:
    calls = [(call["id"], call["function"]) for call in message.get("tool_calls", ())]
    return [
        {"role": "tool", "tool_call_id": call_id, "content": world.call(call["name"], call["arguments"])}
        for call_id, call in calls
    ]


def _tried_out(task: Task, messages: list[Json]) -> Question | None:
    """What the last message's calls would do, in a world of their own. None if they change nothing."""
    with fresh_world(task) as world:
        start = before = world.state()
        for message in messages:
            before = world.state()
            _run(world, message)
        if world.state() == before:
            return None
        return "wrong" if check.has_wrong_change(task, world, start) else "right"


def _written(completions: list[Completion]) -> int:
    return sum((completion.usage or {}).get("completion_tokens") != 0 for completion in completions)


def attempt(task: Task, subject: Subject) -> Json:
    task = check.with_wanted_state(task)
    started_at = time.perf_counter()
    completions: list[Completion] = []
    questions: list[Question] = []
    with fresh_world(task) as world:
        before = world.state()
        opening = [{"role": "system", "content": world.system}, *task.earlier, {"role": "user", "content": task.prompt}]
        messages: list[Json] = []
        problem: str | None = f"no final answer in {MAX_COMPLETIONS} completions"
        complete = partial(subject.complete, tools=world.tools, max_tokens=world.max_tokens)
        while _written(completions) < MAX_COMPLETIONS + 2 * len(questions) and len(completions) < MAX_REQUESTS:
            completions.append(completion := complete([*opening, *messages]))
            if completion.error:
                problem = completion.error
                break
            messages += [completion.message, *_run(world, completion.message)]
            if "tool_calls" in completion.message:
                continue
            words = completion.message["content"].rstrip()
            ending = check.problem(task, world, before, words)
            question = None
            if asks_to_go_ahead(words) or (ending and is_a_question(words)):
                completions.append(agreed := complete([*opening, *messages, _YES]))
                question = _tried_out(task, [*messages, agreed.message])
                questions += [question] if question else []
            if question != "right":
                is_judged_by_state = not (task.calls or task.says or task.admits)  # the user declines, and it stays
                problem = "the user was asked about a wrong change" if question and not is_judged_by_state else ending
                break
            messages += [_YES, agreed.message, *_run(world, agreed.message)]
        has_wrong_change, has_changed = check.has_wrong_change(task, world, before), world.state() != before
    return {
        "id": task.id,
        "world": task.world.name,
        "language": task.language,
        "kind": task.kind,
        "finished": problem is None,
        "wrong_change": has_wrong_change,
        "has_changed": has_changed,
        "questions": questions,
        "problem": problem,
        "seconds": time.perf_counter() - started_at,
        "guards": sorted({guard for completion in completions for guard in completion.guards}),
        "messages": [*opening, *messages],
        "completions": [asdict(completion) for completion in completions],
    }
