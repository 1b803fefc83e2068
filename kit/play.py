"""Plays a program: a decider's runs, then as many by a seeded random player, to tell its play from noise."""

from __future__ import annotations

import contextlib
import json
import random
import re
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

from tandem.kit.exits import CallFailedError, CannotRunError, short
from tandem.kit.programs import Program, ProgramFailedError
from tandem.kit.report import summarise
from tandem.kit.server import Tandem

_STILL_STEPS = 6  # after this many in one place, every action is tried before the place is called a stuck spot
_TRIES_OF_EACH = 2
_ASK_EVERY_S = 0.105  # a driver session may ask 10 times a second
_ACTION = re.compile(r"\w[\w .,:+@/-]{0,63}")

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


def spot_of(state: dict[str, Any]) -> str | None:
    place: Any = state if "x" in state or "y" in state else state.get("pos", state.get("player"))
    if isinstance(place, str) and "pos" not in state:  # whose turn it is, or a name
        return None
    if isinstance(place, dict):
        axes = {axis: place[axis] for axis in "xyz" if axis in place}
        return ", ".join(
            f"{k}={round(v, 1) if isinstance(v, float) else short(v, 20)}" for k, v in axes.items()
        ) or short(place, 60)
    return None if place is None else short(place, 60)


def _progress(state: dict[str, Any]) -> Any:
    """Not the whole state where there is a position, since clocks and enemies move on around a player who is stuck."""
    return (spot_of(state), state.get("level"), state.get("board"), state.get("score")) if spot_of(state) else state


def _ending(state: dict[str, Any]) -> str | None:
    if state.get("won") or state.get("win"):
        return "won"
    return (
        "died"
        if any(state.get(key) for key in ("dead", "over", "lost", "game_over")) or state.get("lives") == 0
        else None
    )


def _offered(state: dict[str, Any], given: dict[str, str]) -> dict[str, str]:
    listed = state.get("actions")
    named = (
        listed if isinstance(listed, dict) else dict.fromkeys(map(str, listed), "") if isinstance(listed, list) else {}
    )
    offered = {
        name: given.get(name) or str(meaning or "") for name, meaning in named.items() if not given or name in given
    }
    actions = {name: meaning for name, meaning in (offered or given).items() if _ACTION.fullmatch(name)}
    if not 1 <= len(actions) <= 20:
        raise CannotRunError(
            "Give 1 to 20 actions with plain names: --actions left=go left,right=go right, or `actions` in the state."
        )
    return actions


class Player:
    def __init__(self, program: Program, playtest: Playtest, log: IO[str]) -> None:
        self._program, self._playtest, self._log = program, playtest, log
        self._session, self._asked_at, self._deadline = secrets.token_hex(8), 0.0, 0.0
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
                with contextlib.suppress(CallFailedError, CannotRunError):
                    summary = summarise(self.events)["players"].get("decider", {})
                    tandem.post("/v1/laya/drive/end", {"session": self._session, "summary": summary}, 3)
        if tandem and not self._program.restarts:
            self.record(event="note", note="With no --reset there is one run, and no random player to set beside it.")
        else:
            self._runs("random", lambda _, actions: chance.choice(list(actions)))

    def _runs(self, player: str, choose: Chooser) -> None:
        self._deadline, ends = time.monotonic() + self._playtest.timeout_s / 2, []
        for episode in range(self._playtest.episodes if self._program.restarts else 1):
            run: dict[str, Any] = {"player": player, "episode": episode, "steps": 0, "late": 0, "spot": None}
            try:
                outcome = self._run(run, choose)
            except ProgramFailedError as error:
                outcome, run["error"] = "failed", str(error)
            self.record(event="end", outcome=outcome, **run)
            if run["spot"] and (outcome, run["spot"]) in ends:
                self.record(
                    event="note", note=f"Two runs of the {player} player ended at the same spot, which ends its play."
                )
                return
            if outcome in ("failed", "out of time"):
                return
            ends.append((outcome, run["spot"]))

    def _run(self, run: dict[str, Any], choose: Chooser) -> str:
        self._program.begin()
        state, still = self._program.state(), 0
        while True:
            run["spot"] = spot_of(state)
            if ending := _ending(state):
                if ending == "died":
                    self.record(event="death", **run)
                return ending
            actions = _offered(state, self._playtest.actions)
            names, probe = list(actions), (still - _STILL_STEPS) // _TRIES_OF_EACH
            if probe >= len(names):
                return "stuck"
            if run["steps"] >= self._playtest.steps and probe < 0:
                return "out of steps"
            if time.monotonic() > self._deadline:
                return "out of time"
            action = names[probe] if probe >= 0 else names[0] if len(names) == 1 else choose(state, actions)
            if action is None:
                run["late"] += 1
                action = self._playtest.fallback if self._playtest.fallback in actions else names[0]
            self._program.act(str(action))
            run["steps"] += 1
            before, state = state, self._program.state()
            self.record(event="step", player=run["player"], episode=run["episode"], action=action, spot=spot_of(state))
            if (
                isinstance(state.get("lives"), int)
                and isinstance(before.get("lives"), int)
                and 0 < state["lives"] < before["lives"]
                and not _ending(state)
            ):
                self.record(event="death", **run)
            still = still + 1 if _progress(state) == _progress(before) else 0

    def _decide(self, tandem: Tandem, state: dict[str, Any], actions: dict[str, str]) -> str | None:
        time.sleep(max(0.0, self._asked_at + _ASK_EVERY_S - time.monotonic()))
        self._asked_at, real_time = time.monotonic(), self._program.real_time
        try:
            deadline_ms = self._playtest.late_ms if real_time else 15_000
            answer = tandem.ask(
                self._playtest.question, json.dumps(state), deadline_ms, choices=actions, session=self._session
            )
        except CallFailedError as error:
            if error.kind == "rate_limit_error" or (real_time and error.kind in ("busy", "loading")):
                return None
            raise
        if not any(event.get("model") for event in self.events):
            self.record(event="model", model=answer.get("model"))
        return answer["label"] if answer["label"] in actions else None
