"""Runs the mode that the command line names."""

from __future__ import annotations

import argparse
import contextlib
import json
import signal
import sys
from pathlib import Path
from typing import IO, Any

from tandem.kit.arguments import parse_arguments
from tandem.kit.chrome import borrow_playwright, open_tab
from tandem.kit.exits import FAILED, PASSED, CallFailedError, CannotRunError, decode_text
from tandem.kit.page import check_page, page_text
from tandem.kit.play import Player, Playtest
from tandem.kit.programs import CommandProgram, PageProgram, ProcessProgram, Program
from tandem.kit.report import playtest_text, read_log, summarise
from tandem.kit.server import Tandem
from tandem.kit.site import served
from tandem.kit.steps import parse_step


def _tandem_if_wanted(given: argparse.Namespace) -> Tandem | None:
    if given.no_laya:
        return None
    return Tandem(given.url)


def _page(given: argparse.Namespace) -> tuple[dict[str, Any], str]:
    steps = [parse_step(step) for step in given.step]
    borrow_playwright()
    report = check_page(
        given.target,
        steps,
        widths=given.widths,
        shots=given.shots,
        timeout_s=given.timeout,
        tandem=_tandem_if_wanted(given),
        controls=given.controls,
    )
    return report, page_text(report)


def _open_program(given: argparse.Namespace, stack: contextlib.ExitStack) -> Program:
    if given.mode == "proc":
        return ProcessProgram(given.command)
    if given.mode == "cmd":
        return CommandProgram(given.state, given.act, given.reset)
    borrow_playwright()
    url = stack.enter_context(served(given.target))
    tab = stack.enter_context(open_tab(1280))
    return PageProgram(tab, url, given.keys, given.hold_ms)


def _open_log(path: Path) -> IO[str]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("w", encoding="utf-8")
    except OSError as error:
        problem = f"{path} cannot be written ({error.strerror}): choose another --log."
        raise CannotRunError(problem) from None


def _playtest(given: argparse.Namespace) -> Playtest:
    actions = given.actions
    if given.mode == "browser":
        actions = dict.fromkeys(given.keys, "") | actions
    return Playtest(
        actions=actions,
        question=given.question,
        episodes=given.episodes,
        steps=given.steps,
        seed=given.seed,
        fallback=given.fallback,
        late_ms=given.late_ms,
        timeout_s=given.timeout,
    )


def _play(given: argparse.Namespace) -> tuple[dict[str, Any], str]:
    tandem = _tandem_if_wanted(given)
    with contextlib.ExitStack() as stack:
        program = _open_program(given, stack)
        stack.callback(program.close)
        log = stack.enter_context(_open_log(given.log))
        player = Player(program, _playtest(given), log)
        player.play(tandem)
        if isinstance(program, PageProgram):
            for fault in program.watch.errors:
                player.record(event="error", error=fault)
    summary = summarise(player.events)
    return summary, playtest_text(summary)


def _ask(given: argparse.Namespace) -> tuple[dict[str, Any], str]:
    if sys.stdin.isatty():
        raise CannotRunError("Give the text on standard input: ask QUESTION < file.")
    choices = {}
    for choice in given.choice:
        label, _, meaning = choice.partition("=")
        choices[label.strip()] = meaning
    shape: dict[str, Any] = {}
    if choices:
        shape["choices"] = choices
    if given.level:
        shape["scale"] = given.level
    text = decode_text(sys.stdin.buffer.read())
    answer = Tandem(given.url).ask(given.question, text, model=given.model, **shape)
    certainty = "sure" if answer["sure"] else "unsure"
    return answer, f"{answer['label']} (p {answer['p']:.2f}, {certainty}, {answer['model']})"


def _report(given: argparse.Namespace) -> tuple[dict[str, Any], str]:
    try:
        summary = summarise(read_log(given.log))
    except (LookupError, TypeError):
        problem = f"{given.log} is not a playtest's log: run browser, proc or cmd first."
        raise CannotRunError(problem) from None
    return summary, playtest_text(summary)


def run(arguments: list[str]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that what was started is stopped
    try:
        given = parse_arguments(arguments)
        run_mode = {"page": _page, "ask": _ask, "report": _report}.get(given.mode, _play)
        result, text = run_mode(given)
    except (CannotRunError, CallFailedError) as error:
        print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    if given.json:
        print(json.dumps(result))
    else:
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
    if given.mode == "report" or result.get("ok", True):
        return PASSED
    return FAILED
