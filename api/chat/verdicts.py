"""Where a guard's or a rule's verdict goes: the metrics, the log, the journal and the turn's trace."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from tandem.actors.chat.request import ToolCall
from tandem.api.chat.turn import Turn
from tandem.api.journal import Journal
from tandem.api.metrics import Metrics
from tandem.api.traces.trace import Verdict

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Verdicts:
    journal: Journal
    metrics: Metrics

    def report(self, turn: Turn, guard: str, outcome: str, fact: str = "", calls: Sequence[ToolCall] = ()) -> None:
        self.metrics.guards.labels(guard, outcome).inc()
        if outcome != "shadow" and guard not in turn.guards:
            turn.guards.append(guard)
        if outcome in ("let through", "withheld", "marked"):
            log.warning("The guard %s objects to an answer that the model has not mended; it is %s", guard, outcome)
        if outcome == "steered":  # that is nearly every turn, and its row names the guards
            return
        turn.trace.verdicts.append(Verdict(guard, outcome, fact, len(turn.trace.attempts)))
        # The fact may quote the user's files, so only the trace has it.
        self.journal.write(
            "guard",
            guard=guard,
            outcome=outcome,
            profile=turn.plan.profile if turn.plan else "",
            session=turn.trace.session,
            turn=turn.trace.id,
            calls=turn.tool_names(calls),
        )
