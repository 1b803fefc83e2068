"""Plays a program: a decider's runs, then as many by a seeded random player, to tell its play from noise."""

from __future__ import annotations

import contextlib
import json
import random
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

from tandem.kit.exits import CallFailedError, CannotRunError
from tandem.kit.programs import Program, ProgramFailedError
from tandem.kit.report import summarise
from tandem.kit.server import Tandem
from tandem.kit.states import ending_of, lost_a_life, offered_actions, progress_of, spot_of

# After this many steps in one place, every action is tried before the place is called a stuck spot.
_STILL_STEPS = 6
_TRIES_OF_EACH = 2
_ASK_EVERY_S = 0.105  # a driver session may ask 10 times a second

Chooser = Callable[[dict[str, Any], dict[str, str]], "str | None"]  # None: the answer was late


@dataclass(frozen=True)
class Playtest:
    actions: dict[str, str]
    question: str
    episodes: int
    steps: int
    seed: int
    fallback: str | None
    late_ms: int
    timeout_s: float


class Player:
    def __init__(self, program: Program, playtest: Playtest, log: IO[str]) -> None:
        self._program = program
        self._playtest = playtest
        self._log = log
        self._session = secrets.token_hex(8)
        self._asked_at = 0.0
        self._deadline = 0.0
        self.events: list[dict[str, Any]] = []

    def record(self, **event: Any) -> None:
        self.events.append(event)
        print(json.dumps(event), file=self._log, flush=True)

    def play(self, tandem: Tandem | None) -> None:
        chance = random.Random(self._playtest.seed)
        if tandem:
            try:
                self._runs("decider", lambda state, actions: self._decide(tandem, state, actions))
            finally:
                self._end_session(tandem)
        if tandem and not self._program.restarts:
            note = "With no --reset there is one run, and no random player to set beside it."
            self.record(event="note", note=note)
        else:
            self._runs("random", lambda _, actions: chance.choice(list(actions)))

    def _end_session(self, tandem: Tandem) -> None:
        summary = summarise(self.events)["players"].get("decider", {})
        body = {"session": self._session, "summary": summary}
        with contextlib.suppress(CallFailedError, CannotRunError):
            tandem.post("/v1/laya/drive/end", body, timeout_s=3)

    def _runs(self, player: str, choose: Chooser) -> None:
        self._deadline = time.monotonic() + self._playtest.timeout_s / 2
        episodes = self._playtest.episodes if self._program.restarts else 1
        ends = []
        for episode in range(episodes):
            run: dict[str, Any] = {
                "player": player,
                "episode": episode,
                "steps": 0,
                "late": 0,
                "spot": None,
            }
            try:
                outcome = self._run(run, choose)
            except ProgramFailedError as error:
                outcome = "failed"
                run["error"] = str(error)
            self.record(event="end", outcome=outcome, **run)
            if run["spot"] and (outcome, run["spot"]) in ends:
                note = f"Two runs of the {player} player ended at the same spot, which ends its play."
                self.record(event="note", note=note)
                return
            if outcome in ("failed", "out of time"):
                return
            ends.append((outcome, run["spot"]))

    def _run(self, run: dict[str, Any], choose: Chooser) -> str:
        self._program.begin()
        state = self._program.state()
        still_steps = 0
        while True:
            run["spot"] = spot_of(state)
            if ending := ending_of(state):
                if ending == "died":
                    self.record(event="death", **run)
                return ending
            actions = offered_actions(state, self._playtest.actions)
            names = list(actions)
            probe = (still_steps - _STILL_STEPS) // _TRIES_OF_EACH  # negative while it moves
            if probe >= len(names):
                return "stuck"
            if run["steps"] >= self._playtest.steps and probe < 0:
                return "out of steps"
            if time.monotonic() > self._deadline:
                return "out of time"
            if probe >= 0:
                action = names[probe]
            elif len(names) == 1:
                action = names[0]
            elif (chosen := choose(state, actions)) is not None:
                action = chosen
            else:
                run["late"] += 1
                action = self._fallback(names)
            before = state
            state = self._step(run, action, before)
            if progress_of(state) == progress_of(before):
                still_steps += 1
            else:
                still_steps = 0

    def _fallback(self, names: list[str]) -> str:
        if self._playtest.fallback in names:
            return self._playtest.fallback
        return names[0]

    def _step(self, run: dict[str, Any], action: str, before: dict[str, Any]) -> dict[str, Any]:
        """Acts, and returns the new state."""
        self._program.act(action)
        run["steps"] += 1
        state = self._program.state()
        self.record(
            event="step",
            player=run["player"],
            episode=run["episode"],
            action=action,
            spot=spot_of(state),
        )
        if lost_a_life(before, state):
            self.record(event="death", **run)
        return state

    def _decide(self, tandem: Tandem, state: dict[str, Any], actions: dict[str, str]) -> str | None:
        time.sleep(max(0.0, self._asked_at + _ASK_EVERY_S - time.monotonic()))
        self._asked_at = time.monotonic()
        real_time = self._program.real_time
        deadline_ms = self._playtest.late_ms if real_time else 15_000
        try:
            answer = tandem.ask(
                self._playtest.question,
                json.dumps(state),
                deadline_ms,
                choices=actions,
                session=self._session,
            )
        except CallFailedError as error:
            if error.kind == "rate_limit_error":
                return None
            if real_time and error.kind in ("busy", "loading"):
                return None
            raise
        if not any(event.get("model") for event in self.events):
            self.record(event="model", model=answer.get("model"))
        label: str = answer["label"]
        if label not in actions:
            return None
        return label
