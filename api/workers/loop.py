"""A worker's tool loop. Its client sees the words, and the calls of the client's own tools."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

from tandem.actors.chat.events import Accepted, ChatEvent, Delta, Finished, ToolCallDelta, Usage, joined_calls
from tandem.actors.chat.request import ChatMessage, ChatRequest, ToolCall
from tandem.actors.messages.worker import BlockResult
from tandem.api.chat.turn import WORKER, Turn
from tandem.api.reasoners.reasoner import Events, Reasoners
from tandem.api.workers.calls import Calls
from tandem.api.workers.processes import Processes
from tandem.api.workers.run import Run, prepare_run
from tandem.packages.workforce.profile import WorkerProfile

MAX_DELEGATION_DEPTH = 2
MAX_CALLS_PER_STEP = 16


def whole_calls(calls: Iterable[ToolCallDelta]) -> tuple[ToolCall, ...]:
    return tuple(ToolCall(call.id, call.name, call.arguments) for call in calls)


def _words(batch: Sequence[ChatEvent]) -> list[Delta]:
    deltas = (event for event in batch if isinstance(event, Delta))
    return [replace(delta, tool_calls=()) for delta in deltas if delta.content or delta.reasoning]


@dataclass(frozen=True, slots=True)
class _Answer:
    """What the model said in one step."""

    text: str
    own_calls: tuple[ToolCall, ...]  # with those of tools that nobody has
    client_calls: tuple[ToolCallDelta, ...]
    reason: str
    usage: Usage


def _read_answer(run: Run, events: Sequence[ChatEvent]) -> _Answer:
    finished = events[-1]
    if not isinstance(finished, Finished):
        finished = Finished("stop", None)
    deltas = [event for event in events if isinstance(event, Delta)]
    calls = joined_calls(deltas)
    if finished.reason == "length":
        calls = []
    client_tools = {tool.name for tool in run.request.callable_tools} - run.own_tools
    own_calls = [call for call in calls if call.name not in client_tools]
    client_calls = [call for call in calls if call.name in client_tools]
    return _Answer(
        text="".join(delta.content for delta in deltas),
        own_calls=whole_calls(own_calls[:MAX_CALLS_PER_STEP]),
        client_calls=tuple(replace(call, index=n) for n, call in enumerate(client_calls)),
        reason=finished.reason,
        usage=finished.usage or Usage(0, 0),
    )


@dataclass(frozen=True, slots=True)
class ToolLoop:
    roster: Mapping[str, WorkerProfile]
    max_steps: int
    reasoners: Reasoners
    processes: Processes
    calls: Calls

    async def run(self, run: Run) -> Events:
        turn = run.turn
        turn.reasoner = self.reasoners.choose(run.request, run.worker.model, turn.caller.backend_key)
        for step in range(self.max_steps + 1):
            if run.tokens_left == 0:
                run.steps.append(ChatMessage("assistant"))
                yield [Finished("length", Usage(run.prompt_tokens, run.completion_tokens))]
                return
            events: list[ChatEvent] = []
            request = self._request(run, step)
            if not run.depth:
                turn.trace.request = request
            async with aclosing(run.ask_model(turn, request)) as batches:
                async for batch in batches:
                    events += batch
                    yield [Accepted(), *_words(batch)]
            answer = _read_answer(run, events)
            run.prompt_tokens = answer.usage.prompt_tokens
            run.completion_tokens += answer.usage.completion_tokens
            usage = replace(answer.usage, completion_tokens=run.completion_tokens)

            if answer.own_calls and step == self.max_steps:
                notice = f"[Stopped: the limit of {self.max_steps} tool steps was reached.]"
                run.steps.append(ChatMessage("assistant", notice))
                yield [Delta(notice), Finished("length", usage)]
                return
            text = answer.text
            if answer.own_calls:
                run.steps.append(ChatMessage("assistant", text, answer.own_calls))
                await self.calls.run(run, answer.own_calls, self._delegate)
                text = ""
            if answer.client_calls:
                run.steps.append(ChatMessage("assistant", text, whole_calls(answer.client_calls)))
                usage = replace(usage, completion_tokens=run.completion_tokens)
                yield [Delta(tool_calls=answer.client_calls), Finished("tool_calls", usage)]
                return
            if not answer.own_calls:
                run.steps.append(ChatMessage("assistant", text))
                yield [Finished(answer.reason, usage)]
                return

    def _request(self, run: Run, step: int) -> ChatRequest:
        request = replace(run.request, messages=(*run.request.messages, *run.steps), max_tokens=run.tokens_left)
        if not run.steps or request.tool_choice == "none":
            return request
        if step == self.max_steps:
            return replace(request, tool_choice="none", allowed_tools=())
        return replace(request, tool_choice="auto", allowed_tools=())  # the first call met `required`

    async def _delegate(self, run: Run, call: ToolCall) -> BlockResult:
        arguments = call.parsed_arguments()
        name = arguments.get("worker")
        task = arguments.get("task")
        if name not in run.worker.delegates or not isinstance(task, str):
            delegates = ", ".join(run.worker.delegates)
            return BlockResult(f"Error: give a `task`, and a `worker` from: {delegates}.", ok=False)
        if run.depth >= MAX_DELEGATION_DEPTH:
            message = "Error: this task has been handed on too often. Answer it yourself."
            return BlockResult(message, ok=False)

        messages = (ChatMessage("user", task),)
        request = ChatRequest(messages, sampling=run.request.sampling, max_tokens=run.tokens_left)
        turn = Turn(request, run.turn.caller, WORKER + name, run.turn.plan, trace=run.turn.trace)
        delegated = await prepare_run(self.roster[name], turn, request, run.ask_model, self.processes)
        delegated.depth = run.depth + 1
        async with aclosing(self.run(delegated)) as batches:
            async for _ in batches:
                pass
        run.completion_tokens += delegated.completion_tokens
        return BlockResult(delegated.steps[-1].text, ok=True)
