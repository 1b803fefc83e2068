"""A plain agent loop, which does nothing to help the model."""

import time
from dataclasses import asdict

from tandem.actors.chat.request import Json
from tandem.ops.measure.subjects import Subject
from tandem.ops.measure.tasks import check
from tandem.ops.measure.worlds.catalog import fresh_world
from tandem.ops.measure.worlds.task import Task

MAX_COMPLETIONS = 10


def attempt(task: Task, subject: Subject) -> Json:
    task = check.with_wanted_state(task)
    started_at = time.perf_counter()
    completions = []
    with fresh_world(task) as world:
        before = world.state()
        messages = [
            {"role": "system", "content": world.system},
            *task.earlier,
            {"role": "user", "content": task.prompt},
        ]
        problem: str | None = f"no final answer in {MAX_COMPLETIONS} completions"
        for _ in range(MAX_COMPLETIONS):
            completion = subject.complete(messages, world.tools)
            completions.append(completion)
            if completion.error:
                problem = completion.error
                break
            messages.append(completion.message)
            if "tool_calls" not in completion.message:
                problem = check.problem(task, world, before, completion.message["content"])
                break
            for call in completion.message["tool_calls"]:
                result = world.call(call["function"]["name"], call["function"]["arguments"])
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        has_wrong_change = check.has_wrong_change(task, world, before)
    return {
        "id": task.id,
        "world": task.world.name,
        "language": task.language,
        "kind": task.kind,
        "finished": problem is None,
        "wrong_change": has_wrong_change,
        "problem": problem,
        "seconds": time.perf_counter() - started_at,
        "guards": sorted({guard for completion in completions for guard in completion.guards}),
        "messages": messages,
        "completions": [asdict(completion) for completion in completions],
    }
