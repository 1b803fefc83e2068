"""A chat with a worker: the tool loop runs here, and the client sees the words and the calls of its own tools."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from tandem.actors.actor import in_background
from tandem.actors.chat import (
    Accepted,
    ChatMessage,
    ChatRequest,
    Delta,
    Finished,
    Tool,
    ToolCall,
    Usage,
    joined_calls,
)
from tandem.actors.errors import BadRequestError, TandemError
from tandem.actors.messages.worker import BlockResult, BuildTools, RunBlock
from tandem.api.completions import Completions
from tandem.api.conductor.classifier import Classifier
from tandem.api.conductor.plan import Plan
from tandem.api.conductor.words import side_request
from tandem.api.documents.live import LiveDocuments
from tandem.api.journal import Journal, arguments_digest
from tandem.api.metrics import Metrics
from tandem.api.peers import Peers
from tandem.api.reasoners.reasoner import Events, Reasoners
from tandem.api.turns import Turn
from tandem.api.workers.processes import WORKER, Processes
from tandem.api.workers.skills import relevant_note
from tandem.api.workers.steps import HiddenSteps
from tandem.packages.workforce.profile import DELEGATE, WorkerProfile

MAX_DELEGATION_DEPTH = 2
MAX_CALLS_PER_STEP = 16

_NOT_RUN = "Error: the turn was interrupted before this call, so it did not run."
_INTERRUPTED = "Error: the turn was interrupted during this call. It may have run: check before you call it again."


def _delegate_tool(worker: WorkerProfile) -> Tool:
    properties = {"worker": {"type": "string", "enum": list(worker.delegates)}, "task": {"type": "string"}}
    schema = {"type": "object", "properties": properties, "required": ["worker", "task"]}
    return Tool(DELEGATE, "Hand a task to another worker and get its answer. It sees only the task.", schema)


def _results_by_call(steps: list[ChatMessage]) -> dict[tuple[str, str], str]:
    results = {step.tool_call_id: step.text for step in steps if step.role == "tool" and step.text != _NOT_RUN}
    calls = (call for step in steps for call in step.tool_calls if call.id in results)
    return {(call.name, arguments_digest(call.arguments)): results[call.id] for call in calls}


@dataclass(slots=True)
class _Run:
    worker: WorkerProfile
    request: ChatRequest  # with the worker's instructions and tools
    own_tools: set[str]
    backend_key: str | None
    hidden: HiddenSteps | None  # a delegate has no next turn
    depth: int = 0
    steps: list[ChatMessage] = field(default_factory=list)
    already_run: dict[tuple[str, str], str] = field(default_factory=dict)  # by a try that broke off


@dataclass(slots=True)
class Workers:
    roster: Mapping[str, WorkerProfile]
    most_steps: int
    processes: Processes
    peers: Peers
    reasoners: Reasoners
    completions: Completions
    classifier: Classifier
    documents: LiveDocuments
    journal: Journal
    metrics: Metrics
    _under_way: Counter[str] = field(default_factory=Counter)
    _abandoned: dict[str, asyncio.Task[None]] = field(default_factory=dict)  # calls whose client has left

    async def run(self, turn: Turn) -> Events:
        worker, request = self.roster[turn.model.removeprefix(WORKER)], turn.request
        turn.plan = Plan("", "worker")
        if side_request(request) == "title":  # a client that wants a title must not set off a refund
            unarmed = replace(worker, tools=(), tools_vary=False, delegates=())
            run = await self._prepare(unarmed, request, turn.caller.backend_key, None)
        else:
            hidden = HiddenSteps(self.peers, worker.id, request)
            if abandoned := self._abandoned.get(hidden.key):
                await asyncio.wait([abandoned])
            history, unfinished = await hidden.recall()
            note = await relevant_note(worker.skills, history, self.classifier, self.documents.current)
            history[-1] = replace(history[-1], note=note)
            run = await self._prepare(
                worker, replace(request, messages=tuple(history)), turn.caller.backend_key, hidden
            )
            run.steps = [] if self._under_way[hidden.key] else unfinished  # a twin that is still running is no retry
            run.already_run = _results_by_call(run.steps)
        key, calls = run.hidden.key if run.hidden else "", []
        self._under_way += Counter([key])
        try:
            async with aclosing(self._loop(run)) as batches:
                async for batch in batches:
                    turn.answer += "".join(event.content for event in batch if isinstance(event, Delta))
                    calls += joined_calls(event for event in batch if isinstance(event, Delta))
                    if isinstance(batch[-1], Finished) and run.hidden:
                        shown = ChatMessage("assistant", turn.answer, tuple(ToolCall(c.id, c.name, "") for c in calls))
                        await run.hidden.keep(shown, run.request.messages[-1].note, run.steps)
                    yield batch
        finally:
            self._under_way -= Counter([key])

    async def _prepare(
        self, worker: WorkerProfile, request: ChatRequest, key: str | None, hidden: HiddenSteps | None
    ) -> _Run:
        specs = [*worker.tools, *(await self.processes.ask(worker.id, BuildTools()) if worker.tools_vary else [])]
        own = [Tool(s.name, s.description, s.parameters) for s in specs] + [_delegate_tool(worker)] * bool(
            worker.delegates
        )
        own_names, counts = {tool.name for tool in own}, Counter(tool.name for tool in (*own, *request.tools))
        if clash := next((name for name in own_names if counts[name] > 1), None):
            raise BadRequestError(
                f"There are two tools named {clash!r}, one of them {worker.id}'s. Rename one.", param="tools"
            )
        system = (ChatMessage("system", worker.instructions),) if worker.instructions else ()
        request = replace(request, messages=system + request.messages, tools=(*own, *request.tools))
        if request.tool_choice == "required" and not request.tools:
            raise BadRequestError(
                f"`tool_choice: required` needs tools, and {worker.id} has none.", param="tool_choice"
            )
        return _Run(worker, request, own_names if request.tool_choice != "none" else set(), key, hidden)

    async def _loop(self, run: _Run) -> Events:
        request, written = run.request, 0
        clients = {tool.name for tool in request.callable_tools} - run.own_tools
        reasoner = self.reasoners.choose(request, run.worker.model, run.backend_key)
        for step in range(self.most_steps + 1):
            if run.steps and request.tool_choice != "none":  # `required` is met by the first call
                request = replace(request, tool_choice="auto" if step < self.most_steps else "none", allowed_tools=())
            deltas: list[Delta] = []
            asked = replace(request, messages=(*request.messages, *run.steps))
            async with aclosing(self.completions.run(reasoner, asked)) as batches:
                async for batch in batches:
                    new = [event for event in batch if isinstance(event, Delta)]
                    deltas += new
                    yield [Accepted(), *(replace(d, tool_calls=()) for d in new if d.content or d.reasoning)]
            finished = batch[-1] if isinstance(batch[-1], Finished) else Finished("stop", None)
            written += finished.usage.completion_tokens if finished.usage else 0
            usage = replace(finished.usage or Usage(0, 0), completion_tokens=written)
            calls = [] if finished.reason == "length" else joined_calls(deltas)
            text, theirs = "".join(delta.content for delta in deltas), [call for call in calls if call.name in clients]
            ours = [ToolCall(c.id, c.name, c.arguments) for c in calls if c.name not in clients][:MAX_CALLS_PER_STEP]
            if ours and step == self.most_steps:
                notice = f"[Stopped: the limit of {self.most_steps} tool steps was reached.]"
                run.steps.append(ChatMessage("assistant", notice))
                yield [Delta(notice), Finished("length", usage)]
                return
            if ours:
                await self._run_calls(run, text, ours)
                text = ""
            if theirs or not ours:
                run.steps.append(
                    ChatMessage("assistant", text, tuple(ToolCall(c.id, c.name, c.arguments) for c in theirs))
                )
                passed = [Delta(tool_calls=tuple(replace(c, index=n) for n, c in enumerate(theirs)))] * bool(theirs)
                yield [*passed, Finished("tool_calls" if theirs else finished.reason, usage)]
                return

    async def _run_calls(self, run: _Run, text: str, calls: list[ToolCall]) -> None:
        run.steps.append(ChatMessage("assistant", text, tuple(calls)))
        first = len(run.steps)
        run.steps += [ChatMessage("tool", _NOT_RUN, tool_call_id=call.id) for call in calls]
        for place, call in enumerate(calls, start=first):
            running = in_background(self._run_call(run, call, place))
            try:
                # A block cannot be taken back, so it runs to its end and is recorded even if the client leaves.
                await (running if call.name == DELEGATE and run.worker.delegates else asyncio.shield(running))
            finally:
                if run.hidden and not running.done():
                    self._watch_abandoned(run.hidden.key, running)

    def _watch_abandoned(self, key: str, running: asyncio.Task[None]) -> None:
        self._abandoned[key] = running
        running.add_done_callback(lambda _: self._abandoned.pop(key, None))

    async def _run_call(self, run: _Run, call: ToolCall, place: int) -> None:
        async def keep(text: str) -> None:
            run.steps[place] = replace(run.steps[place], text=text)
            if run.hidden:
                await run.hidden.keep_unfinished(run.steps)

        await keep(_INTERRUPTED)
        started_at = time.monotonic()
        result = await self._call(run, call)
        took_s = time.monotonic() - started_at
        self.metrics.block_calls.labels("ok" if result.ok else "error").inc()
        self.metrics.block.observe(took_s)
        self.journal.write(
            "block",
            worker=run.worker.id,
            session=run.hidden.session if run.hidden else "",
            tool=call.name if call.name in run.own_tools else "(not held)",
            ok=result.ok,
            arguments_hash=arguments_digest(call.arguments),
            result_chars=len(result.text),
            ms=round(took_s * 1000),
        )
        await keep(result.text)

    async def _call(self, run: _Run, call: ToolCall) -> BlockResult:
        if (earlier := run.already_run.get((call.name, arguments_digest(call.arguments)))) is not None:
            return BlockResult(earlier, ok=True)
        if call.name not in run.own_tools:
            held = ", ".join(sorted(run.own_tools)) or "none"
            return BlockResult(f"Error: you have no tool named {call.name[:80]}. Your tools: {held}.", ok=False)
        try:
            if call.name == DELEGATE and run.worker.delegates:
                return await self._delegate(run, call)
            return await self.processes.ask(run.worker.id, RunBlock(call.name, call.arguments))
        except TandemError as error:
            return BlockResult(f"Error: {error.message}", ok=False)

    async def _delegate(self, run: _Run, call: ToolCall) -> BlockResult:
        arguments = call.parsed_arguments()
        name, task = arguments.get("worker"), arguments.get("task")
        if name not in run.worker.delegates or not isinstance(task, str):
            return BlockResult(
                f"Error: give a `task`, and a `worker` from: {', '.join(run.worker.delegates)}.", ok=False
            )
        if run.depth >= MAX_DELEGATION_DEPTH:
            return BlockResult("Error: this task has been handed on too often. Answer it yourself.", ok=False)
        request = ChatRequest(
            (ChatMessage("user", task),), sampling=run.request.sampling, max_tokens=run.request.max_tokens
        )
        delegated = await self._prepare(self.roster[name], request, run.backend_key, None)
        delegated.depth = run.depth + 1
        async with aclosing(self._loop(delegated)) as batches:
            async for _ in batches:
                pass
        return BlockResult(delegated.steps[-1].text, ok=True)
