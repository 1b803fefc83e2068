"""`tandem bench replay`: recorded sessions go through the guards, with the recording in the model's place."""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tandem.actors.chat.events import Delta, Finished, ToolCallDelta
from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.actors.errors import TandemError
from tandem.actors.settings import Settings
from tandem.api.checks.check import Level
from tandem.api.checks.eligibility import checks_for
from tandem.api.checks.registry import CHECKS
from tandem.api.checks.review import Review
from tandem.api.checks.small.looks import looking_tools
from tandem.api.checks.turn import CheckedTurn
from tandem.api.reading.ledger import Ledger
from tandem.api.reading.meanings import Ask, Meanings
from tandem.api.reasoners.reasoner import Events
from tandem.ops.measure.figures import CASES, Figure, Options
from tandem.ops.measure.sessions import Session, read_sessions
from tandem.ops.measure.suites.meanings import minilm_in_process


@dataclass(slots=True)
class Replayed:
    """What became of one answer."""

    session: str
    source: str
    success: bool
    place: int
    outcomes: dict[str, str] = field(default_factory=dict)  # the last, by guard
    told: list[str] = field(default_factory=list)  # to the model, or to the user
    is_forced: bool = False  # a request to the model demanded a call that may change something


async def _replayed(session: Session, place: int, meanings: Meanings, *, is_coached: bool) -> Replayed:
    """The model gives the same answer however often it is asked."""
    asked = replace(session.request, messages=session.request.messages[:place])
    answer: ChatMessage = session.request.messages[place]
    step = Replayed(session.id, session.source, session.success, place)
    requests: list[ChatRequest] = []

    async def recording(request: ChatRequest) -> Events:
        requests.append(request)
        calls = (ToolCallDelta(n, call.arguments, call.id, call.name) for n, call in enumerate(answer.tool_calls))
        yield [Delta(answer.text, tool_calls=tuple(calls)), Finished("stop", None)]

    def report(guard: str, outcome: str, *_: object) -> None:
        step.outcomes[guard] = outcome

    ledger = Ledger(asked, {}, meanings)
    level: Level = "on" if is_coached else "off"
    checks = await checks_for(ledger, dict.fromkeys(CHECKS, "on"), level, is_steered=True)
    review = Review(ledger, checks, report, level=level)
    async for _ in CheckedTurn(review, recording, step.told.append, is_steered=True).events():
        pass
    step.outcomes = {guard: outcome for guard, outcome in step.outcomes.items() if outcome != "steered"}
    step.told[:0] = [request.messages[-1].text for request in requests[1:2]]
    looks = {tool.name for tool in await review.ledger.settled(lambda: looking_tools(review.ledger))}
    obliged = {
        tool.name for request in requests if request.tool_choice == "required" for tool in request.callable_tools
    }
    step.is_forced = not obliged <= looks
    return step


async def replay(sessions: list[Session], ask: Ask, *, is_coached: bool) -> list[Replayed]:
    return [
        await _replayed(session, place, Meanings(ask), is_coached=is_coached)
        for session in sessions
        for place in session.answers
    ]


def _figures(steps: list[Replayed], subject: str) -> Iterator[Figure]:
    groups: defaultdict[str, list[Replayed]] = defaultdict(list)
    for step in steps:
        groups[f"{step.source}, {'ended well' if step.success else 'failed'}"].append(step)
    for name, group in sorted(groups.items()):
        touched = [step for step in group if step.outcomes]
        yield Figure(f"{name}: steps interfered with", subject, 100 * len(touched) / len(group), f"% of {len(group)}")
        sessions = [len({step.session for step in some}) for some in (touched, group)]
        yield Figure(f"{name}: sessions", subject, sessions[0], f"of {sessions[1]}")
        for guard, count in Counter(guard for step in touched for guard in step.outcomes).most_common():
            yield Figure(f"{name}: {guard}", subject, count)
    yield Figure("steps on which a change was forced", subject, sum(step.is_forced for step in steps))


def _write(steps: list[Replayed], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(asdict(step), ensure_ascii=False) + "\n" for step in steps if step.outcomes)
    path.write_text("".join(lines), encoding="utf-8")


def measure(options: Options) -> Iterator[Figure]:
    sessions = read_sessions(options.data or CASES / "sessions.jsonl")
    if not any(session.answers for session in sessions):
        raise TandemError(f"{options.data} has no session with an answer; docs/guards.md shows the format.")
    ask = minilm_in_process(Settings())
    for subject, is_coached in (("guards", False), ("coached", True)):
        steps = asyncio.run(replay(sessions, ask, is_coached=is_coached))
        if options.out:
            _write(steps, options.out / f"replay-{subject}.jsonl")
        yield from _figures(steps, subject)
