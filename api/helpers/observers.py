"""The test judge and the shadow reader. They are asked after a turn, in the idle window, and journaled."""

import contextlib
from collections.abc import Coroutine, MutableMapping
from typing import Any

from tandem.actors.actor import in_background
from tandem.actors.errors import TandemError
from tandem.api.chat.traffic import Traffic
from tandem.api.chat.turn import Turn
from tandem.api.conductor.trouble import failure_of, latest_runs
from tandem.api.deciding.asking import Asking, Inquiry
from tandem.api.deciding.reading import Reading
from tandem.api.documents.live import LiveDocuments
from tandem.api.helpers.judge_report import SURE
from tandem.api.helpers.questions import transcript, yes_or_no
from tandem.api.journal import Journal, digest
from tandem.api.reading.meanings import FAILS, questions
from tandem.api.reading.outputs import text_to_judge
from tandem.api.reading.results import Step

_MAX_WAITING = 16
_READ = {
    "stuck": yes_or_no("Is the assistant stuck, repeating a step that keeps failing?"),
    "done": yes_or_no("Has the assistant finished what the user asked for?"),
}


class Observers:
    def __init__(
        self,
        documents: LiveDocuments,
        asking: Asking,
        reading: Reading,
        journal: Journal,
        traffic: Traffic,
        suspicions: MutableMapping[str, str],
    ) -> None:
        self._documents = documents
        self._asking = asking
        self._reading = reading
        self._journal = journal
        self._traffic = traffic
        self._suspicions = suspicions
        self._waiting = 0

    def observe(self, turn: Turn) -> None:
        session = turn.plan.session if turn.plan else ""
        judge_mode = self._documents.current.roles.mode("tester")
        reader_mode = self._documents.current.roles.mode("shadow-reader")
        if judge_mode != "off":
            for run in latest_runs(turn.request):
                if run.exit_code is None and run.output.checks_passed is None and run.result.output:
                    self._begin(self._judge(run, session, acts=judge_mode == "on"))
        if reader_mode != "off":
            self._begin(self._read(transcript(turn), session, acts=reader_mode == "on"))

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        async def counted() -> None:
            with contextlib.suppress(TandemError):  # a busy server goes unobserved
                await self._traffic.lull()
                await work

        def ended(_: object) -> None:
            self._waiting -= 1

        if self._waiting >= _MAX_WAITING:
            work.close()
        else:
            self._waiting += 1
            in_background(counted()).add_done_callback(ended)

    async def _judge(self, run: Step, session: str, *, acts: bool) -> None:
        """By the question that the guards ask, so that its record speaks for theirs too."""
        inquiry = Inquiry((text_to_judge(run.result.output),), (questions()[FAILS.question],), asker=session)
        model, (answer,) = await self._reading.read("tester", inquiry)
        label = max(answer, key=answer.__getitem__)
        p = answer[label]
        self._journal.write(
            "judge",
            session=session,
            label=label,
            p=round(p, 4),
            structural="failure" if failure_of(run) else "clean",
            output_hash=digest(run.result.output),
            output_chars=len(run.result.output),
            model=model,
        )
        if acts and label == "failure" and p >= SURE:
            self._suspicions[session] = "judge"

    async def _read(self, text: str, session: str, *, acts: bool) -> None:
        inquiry = Inquiry((text,), tuple(_READ.values()), asker=session)
        verdict = await self._asking.ask("shadow-reader", inquiry, kind="probe")
        answers = zip(_READ, verdict.answers[0], strict=True)
        yes = {name: round(answer.probabilities[1], 4) for name, answer in answers}
        self._journal.write("reader", session=session, model=verdict.model, **yes)
        if acts and yes["stuck"] >= SURE:
            self._suspicions[session] = "reader"
