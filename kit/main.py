"""The kit's command line."""

from __future__ import annotations

import argparse
import contextlib
import json
import re
import signal
import sys
from pathlib import Path
from typing import Any, NoReturn

from tandem.kit.chrome import borrow_playwright, open_tab
from tandem.kit.exits import FAILED, PASSED, SCRATCH, CallFailedError, CannotRunError
from tandem.kit.page import check_page, page_text
from tandem.kit.play import Player, Playtest
from tandem.kit.programs import CommandProgram, PageProgram, ProcessProgram, Program
from tandem.kit.report import playtest_text, read_log, summarise
from tandem.kit.server import Tandem
from tandem.kit.site import served
from tandem.kit.steps import STEP_FORMS, parse_step

_LOG = SCRATCH / "playtest.jsonl"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CannotRunError(f"{message}. See `{self.prog} --help`.")


def _between(least: float, most: float, kind: type = int) -> Any:
    def number(text: str) -> Any:
        if not least <= kind(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return kind(text)

    return number


def _widths(text: str) -> list[int]:
    return [_between(200, 4000)(width) for width in text.split(",")][:8]


def _pairs(text: str) -> dict[str, str]:
    """`a=one, or two,b=three,c`: a comma that a space follows belongs to a meaning, unless a `name=` comes next."""
    items = re.split(r",(?! )|,(?= +[\w-]+ *=)" if "=" in text else ",", text)
    return {name.strip(): meaning.strip() for name, _, meaning in (i.partition("=") for i in items) if name.strip()}


def _keys(text: str) -> dict[str, str]:
    """A bare `ArrowLeft` names its own key; `wait=` presses none."""
    items = (item.partition("=") for item in text.split(",") if item.strip())
    return {name.strip(): (key if given else name).strip() for name, given, key in items}


def _parser() -> _Parser:
    parser = _Parser(
        prog="laya_drive.py", description="Exit 0: passed. 1: failed. 2: could not run. 3: a call to Tandem failed."
    )
    modes = parser.add_subparsers(dest="mode", required=True)
    helps = {
        "page": "check a page with real input",
        "browser": "play a page that has window.tandem_state()",
        "proc": "play a program that prints JSON lines and reads actions",
        "cmd": "play through a state command and an action command",
        "ask": "ask a decider about the text on standard input",
        "report": "print a playtest's report again",
    }
    page, browser, proc, cmd, ask, report = (
        modes.add_parser(name, help=text, description=text) for name, text in helps.items()
    )
    for mode in (page, browser):
        mode.add_argument("target", metavar="URL", help="a URL, an HTML file or a folder")
    page.add_argument("--step", action="append", default=[], help=STEP_FORMS)
    page.add_argument("--widths", type=_widths, default=[1280, 390])
    page.add_argument("--shots", type=Path, default=SCRATCH / "shots")
    browser.add_argument("--keys", type=_keys, required=True, help="run=ArrowRight,jump=Space")
    browser.add_argument("--hold-ms", type=_between(10, 5000), default=100, help="how long a key is held")
    proc.add_argument("command")
    cmd.add_argument("--state", required=True)
    cmd.add_argument("--act", required=True)
    cmd.add_argument("--reset", help="a command that starts a new run")
    for mode in (browser, proc, cmd):
        mode.add_argument("--actions", type=_pairs, default={}, help="label=meaning,...")
        mode.add_argument("--question", default="Which action should the player take next to win?")
        mode.add_argument("--episodes", type=_between(1, 100), default=3)
        mode.add_argument("--steps", type=_between(1, 10_000), default=60)
        mode.add_argument("--seed", type=int, default=0)
        mode.add_argument("--log", type=Path, default=_LOG)
        mode.add_argument("--fallback", help="the action for a late answer (the first)")
        mode.add_argument("--late-ms", type=_between(10, 60_000), default=500, help="when an answer is late, in a page")
    for mode in (page, browser, proc, cmd):
        mode.add_argument(
            "--timeout", type=_between(1, 3600, float), default=90 if mode is page else 180, help="seconds"
        )
        mode.add_argument("--no-laya", action="store_true", help="ask no decider")
    ask.add_argument("question")
    ask.add_argument("--choice", action="append", default=[], help="label=meaning; with none, the answer is yes or no")
    ask.add_argument("--level", action="append", default=[], help="a level of a scale, lowest first")
    ask.add_argument("--model", default="auto")
    report.add_argument("log", nargs="?", type=Path, default=_LOG)
    for mode in (page, browser, proc, cmd, ask, report):
        mode.add_argument("--url", help="Tandem's address (TANDEM_URL)")
        mode.add_argument("--json", action="store_true")
    return parser


def _page(given: argparse.Namespace) -> tuple[dict[str, Any], str]:
    steps = [parse_step(step) for step in given.step]
    borrow_playwright()
    report = check_page(
        given.target, steps, given.widths, given.shots, given.timeout, None if given.no_laya else Tandem(given.url)
    )
    return report, page_text(report)


def _play(given: argparse.Namespace) -> tuple[dict[str, Any], str]:
    tandem, actions = None if given.no_laya else Tandem(given.url), given.actions
    with contextlib.ExitStack() as stack:
        program: Program
        if given.mode == "browser":
            borrow_playwright()
            actions = {**dict.fromkeys(given.keys, ""), **actions}
            url = stack.enter_context(served(given.target))
            program = PageProgram(stack.enter_context(open_tab(1280)), url, given.keys, given.hold_ms)
        else:
            program = (
                ProcessProgram(given.command)
                if given.mode == "proc"
                else CommandProgram(given.state, given.act, given.reset)
            )
        stack.callback(program.close)
        try:
            given.log.parent.mkdir(parents=True, exist_ok=True)
            log = stack.enter_context(given.log.open("w", encoding="utf-8"))
        except OSError as error:
            raise CannotRunError(f"{given.log} cannot be written ({error.strerror}): choose another --log.") from None
        limits = (given.episodes, given.steps, given.seed, given.fallback, given.late_ms, given.timeout)
        player = Player(program, Playtest(actions, given.question, *limits), log)
        player.play(tandem)
        for fault in program.watch.errors if isinstance(program, PageProgram) else []:
            player.record(event="error", error=fault)
    summary = summarise(player.events)
    return summary, playtest_text(summary)


def _ask(given: argparse.Namespace) -> tuple[dict[str, Any], str]:
    if sys.stdin.isatty():
        raise CannotRunError("Give the text on standard input: ask QUESTION < file.")
    choices = {label.strip(): meaning for label, _, meaning in (choice.partition("=") for choice in given.choice)}
    shape = {**({"choices": choices} if choices else {}), **({"scale": given.level} if given.level else {})}
    data = sys.stdin.buffer.read()
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    answer = Tandem(given.url).ask(given.question, text, model=given.model, **shape)
    return (
        answer,
        f"{answer['label']} (p {answer['p']:.2f}, {'sure' if answer['sure'] else 'unsure'}, {answer['model']})",
    )


def _report(given: argparse.Namespace) -> tuple[dict[str, Any], str]:
    try:
        summary = summarise(read_log(given.log))
    except (LookupError, TypeError):
        raise CannotRunError(f"{given.log} is not a playtest's log: run browser, proc or cmd first.") from None
    return summary, playtest_text(summary)


def run(arguments: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that what was started is stopped
    try:
        given = _parser().parse_args(arguments)
        result, text = {"page": _page, "ask": _ask, "report": _report}.get(given.mode, _play)(given)
    except (CannotRunError, CallFailedError) as error:
        print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    print(json.dumps(result) if given.json else text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    return PASSED if given.mode == "report" or result.get("ok", True) else FAILED
