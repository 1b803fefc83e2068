"""A playtest's log, and the report that is read off it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tandem.kit.exits import CannotRunError, decode_text, short


def read_log(path: Path) -> list[dict[str, Any]]:
    """A line that is cut off, as by a kill, is skipped."""
    try:
        data = path.read_bytes()
    except OSError as error:
        problem = f"{path} cannot be read ({error.strerror}): run browser, proc or cmd first."
        raise CannotRunError(problem) from None
    events = []
    for line in decode_text(data).splitlines():
        try:
            events.append(dict(json.loads(line)))
        except (ValueError, TypeError):
            continue
    if not any("event" in event for event in events):
        raise CannotRunError(f"{path} is not a playtest's log: run browser, proc or cmd first.")
    return events


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def _end_text(run: dict[str, Any]) -> Any:
    if run["spot"]:
        return f"{run['outcome']} at {run['spot']}"
    return run["outcome"]


def _player_summary(runs: list[dict[str, Any]], deaths: int) -> dict[str, Any]:
    outcomes = Counter(run["outcome"] for run in runs)
    return {
        "episodes": len(runs),
        "steps": sum(run["steps"] for run in runs),
        "wins": outcomes["won"],
        "deaths": deaths,
        "stuck": outcomes["stuck"],
        "late": sum(run["late"] for run in runs),
        "ends": [_end_text(run) for run in runs],
    }


def summarise(events: list[dict[str, Any]]) -> dict[str, Any]:
    ends = [event for event in events if event.get("event") == "end"]
    deaths = [event for event in events if event.get("event") == "death"]
    players = {}
    for player in _distinct(end["player"] for end in ends):
        runs = [end for end in ends if end["player"] == player]
        own_deaths = sum(death["player"] == player for death in deaths)
        players[player] = _player_summary(runs, own_deaths)
    errors = _distinct(event["error"] for event in events if event.get("error"))
    stuck_ends = [end for end in ends if end["outcome"] == "stuck"]
    stuck_spots = _distinct(end["spot"] or "an unchanging state" for end in stuck_ends)
    return {
        "ok": not errors and not stuck_spots,
        "players": players,
        "stuck_spots": stuck_spots,
        "errors": errors,
        "notes": _distinct(event["note"] for event in events if event.get("note")),
        "model": next((event["model"] for event in events if event.get("model")), None),
    }


def _player_line(player: str, played: dict[str, Any], model: str | None) -> str:
    name = player
    if player == "decider" and model:
        name = f"decider ({model})"
    counts = [f"{played[key]} {key}" for key in ("episodes", "steps", "wins", "deaths", "stuck")]
    if played["late"]:
        counts.append(f"{played['late']} late answers (fallback action)")
    ends = short("; ".join(played["ends"]), 160)
    return f"{name}: {', '.join(counts)}. Ends: {ends}"


def playtest_text(summary: dict[str, Any]) -> str:
    lines = ["PASS playtest" if summary["ok"] else "FAIL playtest"]
    for player, played in summary["players"].items():
        lines.append(_player_line(player, played, summary["model"]))
    for spot in summary["stuck_spots"][:5]:
        lines.append(f"stuck spot: {spot}, where no action moves the player")
    lines += [f"error: {error}" for error in summary["errors"][:10]]
    lines += summary["notes"]
    if len(summary["players"]) == 2:
        decider, chance = summary["players"].values()
        if decider["wins"] / decider["episodes"] <= chance["wins"] / chance["episodes"]:
            lines.append(
                "The decider won no more often than the random player, so its losses say nothing about the game."
            )
    return "\n".join(lines)
