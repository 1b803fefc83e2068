"""How long anyone waits for an actor, and how long an actor may go without progress before it is replaced."""

import math
from dataclasses import dataclass
from typing import Any

from tandem.actors.actor import Message
from tandem.actors.messages.api import AwaitReady, DeclaredClaim, Drain, NextDesiredState, Vacate
from tandem.actors.messages.decider import RunSlice
from tandem.actors.messages.library import NextCatalog, UsePackages
from tandem.actors.messages.llm import Hold, PassGate
from tandem.actors.messages.model import Load
from tandem.actors.messages.residency import Admit
from tandem.actors.messages.worker import BuildTools, RunBlock

REPLY_S = 60.0
REPORT_S = 2.0  # a scrape, or the dashboard, shows a gap instead of waiting
SLICE_S = 10.0  # a decider that says nothing for this long must not hold up chats
FORWARD_S = 120.0  # of a decider that cannot pause
WORKER_START_S = 60.0
PULSE_EVERY_S = 1.0
PULSE_AT_REST_S = 4.0  # of an actor with no work in hand; pulses are most of what an idle server does

# These wait for an event, or for work of any length, and end when the watchdog replaces the actor. So does a stream.
_WAITS = (AwaitReady, DeclaredClaim, NextDesiredState, NextCatalog, UsePackages, Admit, Load, Vacate, PassGate)
# Their senders stop waiting sooner: by the figures above, or by the owner's settings.
_TIMED_BY_SENDER = (RunSlice, Hold, Drain, BuildTools, RunBlock)


def reply_deadline_s(message: Message[Any]) -> float | None:
    if isinstance(message, _WAITS + _TIMED_BY_SENDER):
        return None
    return REPLY_S


@dataclass(frozen=True, slots=True)
class Patience:
    """A process that computes or reads a disk may only be slow, so it gets far longer than one that does nothing."""

    idle_s: float
    working_s: float


SILENT_MAILBOX = Patience(idle_s=8, working_s=120)
SILENT_WHILE_LOADING = Patience(idle_s=120, working_s=math.inf)
UNENDING_STEP = Patience(idle_s=60, working_s=600)  # a prompt is read in many short steps, however long it is
