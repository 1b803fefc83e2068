"""The kit's modes and their flags."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import Any, NoReturn

from tandem.kit.exits import SCRATCH, CannotRunError
from tandem.kit.steps import STEP_FORMS

_LOG = SCRATCH / "playtest.jsonl"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CannotRunError(f"{message}. See `{self.prog} --help`.")


def _between(minimum: float, maximum: float, kind: type = int) -> Any:
    def number(text: str) -> Any:
        value = kind(text)
        if not minimum <= value <= maximum:
            raise argparse.ArgumentTypeError(f"must be from {minimum} to {maximum}")
        return value

    return number


def _widths(text: str) -> list[int]:
    return [_between(200, 4000)(width) for width in text.split(",")][:8]


def _pairs(text: str) -> dict[str, str]:
    """`a=one, or two,b=three,c`: a comma that a space follows belongs to a meaning, unless a `name=` comes next."""
    separator = r",(?! )|,(?= +[\w-]+ *=)" if "=" in text else ","
    meanings = {}
    for item in re.split(separator, text):
        name, _, meaning = item.partition("=")
        if name.strip():
            meanings[name.strip()] = meaning.strip()
    return meanings


def _keys(text: str) -> dict[str, str]:
    """A bare `ArrowLeft` names its own key; `wait=` presses none."""
    keys = {}
    for item in text.split(","):
        if "=" in item:
            name, _, key = item.partition("=")
            keys[name.strip()] = key.strip()
        elif item.strip():
            keys[item.strip()] = item.strip()
    return keys


def _add_target(mode: _Parser) -> None:
    mode.add_argument("target", metavar="URL", help="a URL, an HTML file or a folder")


def _add_run_flags(mode: _Parser, timeout_s: int) -> None:
    mode.add_argument("--timeout", type=_between(1, 3600, float), default=timeout_s, help="seconds")
    mode.add_argument("--no-laya", action="store_true", help="ask no decider")


def _add_playtest_flags(mode: _Parser) -> None:
    mode.add_argument("--actions", type=_pairs, default={}, help="label=meaning,...")
    mode.add_argument("--question", default="Which action should the player take next to win?")
    mode.add_argument("--episodes", type=_between(1, 100), default=3)
    mode.add_argument("--steps", type=_between(1, 10_000), default=60)
    mode.add_argument("--seed", type=int, default=0)
    mode.add_argument("--log", type=Path, default=_LOG)
    mode.add_argument("--fallback", help="the action for a late answer (the first)")
    mode.add_argument(
        "--late-ms",
        type=_between(10, 60_000),
        default=500,
        help="when an answer is late, in a page",
    )
    _add_run_flags(mode, timeout_s=180)


def _add_page_flags(mode: _Parser) -> None:
    _add_target(mode)
    mode.add_argument("--step", action="append", default=[], help=STEP_FORMS)
    mode.add_argument("--controls", action="store_true", help="fail if a control cannot work")
    mode.add_argument("--widths", type=_widths, default=[1280, 390])
    mode.add_argument("--shots", type=Path, default=SCRATCH / "shots")
    _add_run_flags(mode, timeout_s=90)


def _add_browser_flags(mode: _Parser) -> None:
    _add_target(mode)
    mode.add_argument("--keys", type=_keys, required=True, help="run=ArrowRight,jump=Space")
    mode.add_argument(
        "--hold-ms",
        type=_between(10, 5000),
        default=100,
        help="how long a key is held",
    )
    _add_playtest_flags(mode)


def _add_proc_flags(mode: _Parser) -> None:
    mode.add_argument("command")
    _add_playtest_flags(mode)


def _add_cmd_flags(mode: _Parser) -> None:
    mode.add_argument("--state", required=True)
    mode.add_argument("--act", required=True)
    mode.add_argument("--reset", help="a command that starts a new run")
    _add_playtest_flags(mode)


def _add_ask_flags(mode: _Parser) -> None:
    mode.add_argument("question")
    mode.add_argument(
        "--choice",
        action="append",
        default=[],
        help="label=meaning; with none, the answer is yes or no",
    )
    mode.add_argument(
        "--level",
        action="append",
        default=[],
        help="a level of a scale, lowest first",
    )
    mode.add_argument("--model", default="auto")


def _add_report_flags(mode: _Parser) -> None:
    mode.add_argument("log", nargs="?", type=Path, default=_LOG)


_MODES = (
    ("page", "check a page with real input", _add_page_flags),
    ("browser", "play a page that has window.tandem_state()", _add_browser_flags),
    ("proc", "play a program that prints JSON lines and reads actions", _add_proc_flags),
    ("cmd", "play through a state command and an action command", _add_cmd_flags),
    ("ask", "ask a decider about the text on standard input", _add_ask_flags),
    ("report", "print a playtest's report again", _add_report_flags),
)


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="laya_drive.py",
        description="Exit 0: passed. 1: failed. 2: could not run. 3: a call to Tandem failed.",
    )
    modes = parser.add_subparsers(dest="mode", required=True)
    for name, summary, add_flags in _MODES:
        mode = modes.add_parser(name, help=summary, description=summary)
        add_flags(mode)
        mode.add_argument("--url", help="Tandem's address (TANDEM_URL)")
        mode.add_argument("--json", action="store_true")
    return parser.parse_args(arguments)
