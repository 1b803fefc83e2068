"""The watchdog's judgement, beat by beat."""

import os
import signal
import subprocess
from types import SimpleNamespace

import pytest

from tandem.actors.actor import Pulse
from tandem.ops.driver.watchdog import LocalProcess, Watchdog
from tests.support.server import eventually


def beats_until_hung(*, working, stopped=False, loading=False, pulse=None):
    watchdog = Watchdog(None, print)
    watchdog.is_loading = loading
    watchdog.process = SimpleNamespace(has_worked=lambda: working, is_stopped=lambda: stopped)
    for beat in range(1, 2000):
        if pulse:
            watchdog.hear(pulse(beat))
        if watchdog.beat():
            return beat
    return None


@pytest.mark.parametrize(
    ("case", "beats"),
    [
        ({"working": False}, 10),
        ({"working": True}, 120),
        ({"working": True, "loading": True}, None),
        ({"working": False, "loading": True}, 122),
        ({"working": False, "loading": True, "stopped": True}, 10),
        ({"working": False, "pulse": lambda _: Pulse()}, None),
        ({"working": True, "pulse": lambda beat: Pulse(step_s=beat % 200)}, None),  # a long prompt on a slow board
        ({"working": True, "pulse": lambda beat: Pulse(step_s=beat)}, 600),
        ({"working": False, "pulse": lambda beat: Pulse(step_s=beat)}, 62),
        ({"working": True, "pulse": lambda beat: Pulse(step_s=0.1 if beat < 5 else 9000)}, 604),  # it was suspended
        ({"working": False, "pulse": lambda _: Pulse(is_broken=True)}, 1),
    ],
)
def test_only_a_lack_of_progress_is_a_hang(case, beats):
    assert beats_until_hung(**case) == beats


@pytest.mark.parametrize(("child", "works"), [("while :; do :; done", True), ("sleep 60", False)])
def test_an_actor_that_waits_for_a_child_works_as_long_as_the_child_does(child, works):
    with subprocess.Popen(["sh", "-c", f"({child}) & echo; wait"], stdout=subprocess.PIPE, process_group=0) as actor:
        try:
            actor.stdout.readline()
            process = LocalProcess(actor.pid)
            eventually(lambda: process.has_worked() is works)
        finally:
            os.killpg(actor.pid, signal.SIGKILL)
