"""A playtest's log, and the report that is read off it."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Any

from tandem.kit.exits import CannotRunError, short


def read_log(path: Path) -> list[dict[str, Any]]:
    """A line that is cut off, as by a kill, is skipped."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CannotRunError(f"{path} cannot be read ({error.strerror}): run browser, proc or cmd first.") from None
    events = []
    for line in data.decode(
        "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace"
    ).splitlines():
        try:
            events.append(dict(json.loads(line)))
        except (ValueError, TypeError):
            continue
    if not any("event" in event for event in events):
        raise CannotRunError(f"{path} is not a playtest's log: run browser, proc or cmd first.")
    return events


def summarise(events: list[dict[str, Any]]) -> dict[str, Any]:
    ends = [event for event in events if event.get("event") == "end"]
    players = {}
    for player in dict.fromkeys(end["player"] for end in ends):
        runs = [end for end in ends if end["player"] == player]
        outcomes = Counter(run["outcome"] for run in runs)
        players[player] = {
            "episodes": len(runs),
            "steps": sum(run["steps"] for run in runs),
            "wins": outcomes["won"],
            "deaths": sum(event.get("event") == "death" and event["player"] == player for event in events),
            "stuck": outcomes["stuck"],
            "late": sum(run["late"] for run in runs),
            "ends": [f"{run['outcome']} at {run['spot']}" if run["spot"] else run["outcome"] for run in runs],
        }
    errors = list(dict.fromkeys(event["error"] for event in events if event.get("error")))
    stuck = list(dict.fromkeys(end["spot"] or "an unchanging state" for end in ends if end["outcome"] == "stuck"))
    return {
        "ok": not errors and not stuck,
        "players": players,
        "stuck_spots": stuck,
        "errors": errors,
        "notes": list(dict.fromkeys(event["note"] for event in events if event.get("note"))),
        "model": next((event["model"] for event in events if event.get("model")), None),
    }


def playtest_text(summary: dict[str, Any]) -> str:
    lines = ["PASS playtest" if summary["ok"] else "FAIL playtest"]
    for player, played in summary["players"].items():
        name = f"decider ({summary['model']})" if player == "decider" and summary["model"] else player
        counts = ", ".join(f"{played[key]} {key}" for key in ("episodes", "steps", "wins", "deaths", "stuck"))
        late = f", {played['late']} late answers (fallback action)" if played["late"] else ""
        lines.append(f"{name}: {counts}{late}. Ends: {short('; '.join(played['ends']), 160)}")
    lines += [f"stuck spot: {spot}, where no action moves the player" for spot in summary["stuck_spots"][:5]]
    lines += [f"error: {error}" for error in summary["errors"][:10]] + summary["notes"]
    if len(summary["players"]) == 2:
        decider, chance = (played["wins"] / played["episodes"] for played in summary["players"].values())
        if decider <= chance:
            lines.append(
                "The decider won no more often than the random player, so its losses say nothing about the game."
            )
    return "\n".join(lines)
