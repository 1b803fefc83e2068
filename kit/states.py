"""What a game's state says: where the player is, what can be done, and whether the run is over."""

from __future__ import annotations

import re
from typing import Any

from tandem.kit.exits import CannotRunError, short

_ACTION = re.compile(r"\w[\w .,:+@/-]{0,63}")


def _coordinate(value: Any) -> str:
    if isinstance(value, float):
        return str(round(value, 1))
    return short(value, 20)


def spot_of(state: dict[str, Any]) -> str | None:
    place: Any = state
    if "x" not in state and "y" not in state:
        place = state.get("pos", state.get("player"))
    if place is None:
        return None
    if isinstance(place, str) and "pos" not in state:  # whose turn it is, or a name
        return None
    if isinstance(place, dict):
        coordinates = [f"{axis}={_coordinate(place[axis])}" for axis in "xyz" if axis in place]
        if coordinates:
            return ", ".join(coordinates)
    return short(place, 60)


def progress_of(state: dict[str, Any]) -> Any:
    """Not the whole state where there is a position: clocks and enemies move on around a player who is stuck."""
    spot = spot_of(state)
    if not spot:
        return state
    return spot, state.get("level"), state.get("board"), state.get("score")


def ending_of(state: dict[str, Any]) -> str | None:
    if state.get("won") or state.get("win"):
        return "won"
    is_over = any(state.get(key) for key in ("dead", "over", "lost", "game_over"))
    if is_over or state.get("lives") == 0:
        return "died"
    return None


def lost_a_life(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """And plays on: the death that ends a run is counted by its ending."""
    if not isinstance(before.get("lives"), int) or not isinstance(after.get("lives"), int):
        return False
    return 0 < after["lives"] < before["lives"] and not ending_of(after)


def _listed_actions(state: dict[str, Any]) -> dict[str, Any]:
    listed = state.get("actions")
    if isinstance(listed, dict):
        return listed
    if isinstance(listed, list):
        return dict.fromkeys(map(str, listed), "")
    return {}


def offered_actions(state: dict[str, Any], given: dict[str, str]) -> dict[str, str]:
    offered = {}
    for name, meaning in _listed_actions(state).items():
        if not given or name in given:
            offered[name] = given.get(name) or str(meaning or "")
    candidates = offered or given
    actions = {name: meaning for name, meaning in candidates.items() if _ACTION.fullmatch(name)}
    if not 1 <= len(actions) <= 20:
        raise CannotRunError(
            "Give 1 to 20 actions with plain names: --actions left=go left,right=go right, or `actions` in the state."
        )
    return actions
