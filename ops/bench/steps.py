"""Agents' steps, replayed: each server answers the same prompts, which follow the right solutions of some tasks."""

import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from tandem.actors.chat.prompt import PromptWriter
from tandem.actors.chat.request import Json
from tandem.actors.chat.templates.heads import ChatHeads
from tandem.actors.chat.templates.source import TemplateSource
from tandem.actors.chat.templates.traits import probe_template
from tandem.actors.errors import TandemError
from tandem.api.wire.openai_chat.body import ChatBody
from tandem.api.wire.openai_chat.client_request import read_request
from tandem.ops.client import Client
from tandem.ops.measure.figures import Figure, Options, alternating, medians
from tandem.ops.measure.sandbox import require_sandbox
from tandem.ops.measure.subjects import RAW, SETTINGS
from tandem.ops.measure.worlds.catalog import fresh_world, load
from tandem.ops.measure.worlds.task import Task

_WORLDS = {"report": ("codebases", "tickets"), "tune": ("projects", "clinic")}
_TASKS_OF_A_WORLD = 2  # in a round; each round has others, so that no answer has been seen
_SETTINGS = SETTINGS | {"max_tokens": 128}
_CLOSE = {"Connection": "close"}


def _steps(task: Task) -> Iterator[Json]:
    with fresh_world(task) as world:
        messages: list[Json] = [{"role": "system", "content": world.system}, {"role": "user", "content": task.prompt}]
        for number, (name, arguments) in enumerate(task.calls):
            yield {"model": "tandem", "messages": list(messages), "tools": world.tools, **_SETTINGS}
            function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
            call = {"id": f"call_{number}", "type": "function", "function": function}
            messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": world.call(name, arguments)})
        yield {"model": "tandem", "messages": messages, "tools": world.tools, **_SETTINGS}


def _prompt_writer(peer: Client) -> PromptWriter:
    """A peer's own way with a template differs, so it gets the text that Tandem writes for its model."""
    props = peer.call("GET", "/props")
    tokens = {key: props.get(key) or "" for key in ("bos_token", "eos_token")}
    return PromptWriter(probe_template(TemplateSource(props["chat_template"], tokens)), str, ChatHeads())


@dataclass(slots=True)
class _Subject:
    client: Client
    writer: PromptWriter | None = None  # for a peer
    usage: Counter[str] = field(default_factory=Counter)

    def replay(self, rounds: Iterator[list[Json]]) -> float:
        steps = next(rounds)
        started_at = time.perf_counter()
        for step in steps:
            usage = self._answer(step)["usage"]
            self.usage.update(prompts=usage["prompt_tokens"], answers=usage["completion_tokens"])
        return time.perf_counter() - started_at

    def _answer(self, step: Json) -> Json:
        if self.writer is None:
            return dict(self.client.call("POST", "/v1/chat/completions", step, RAW))
        prompt = self.writer.write(read_request(ChatBody.model_validate(step), step)).text
        return dict(self.client.call("POST", "/v1/completions", {"prompt": prompt, **_SETTINGS}, _CLOSE))


def measure(options: Options) -> Iterator[Figure]:
    require_sandbox()
    worlds = [load(options.half, [name]) for name in _WORLDS[options.half]]
    count = options.rounds * _TASKS_OF_A_WORLD
    if count > min(map(len, worlds)):
        raise TandemError("There are too few tasks for so many rounds; lower --rounds.")
    rounds = [
        [step for tasks in worlds for task in tasks[first : count : options.rounds] for step in _steps(task)]
        for first in range(options.rounds)
    ]
    subjects = {"tandem": _Subject(options.client())}
    for name, url in options.peers.items():
        client = Client(url, ours=False)
        subjects[name] = _Subject(client, _prompt_writer(client))
    times_s = alternating({name: partial(one.replay, iter(rounds)) for name, one in subjects.items()}, options.rounds)
    totals_s = {name: [sum(times)] for name, times in times_s.items()}
    yield from medians(f"{sum(map(len, rounds))} steps", totals_s, "s")
    for part in ("prompts", "answers"):
        yield from medians(f"tokens in the {part}", {name: [one.usage[part]] for name, one in subjects.items()}, "")
