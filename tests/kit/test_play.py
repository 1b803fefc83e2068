import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tandem.kit.chrome import CHROME_FLAGS, find_chrome
from tandem.kit.site import served
from tandem.ops.launch import free_port
from tandem.packages.note import SCRATCH, package_text
from tandem.packages.shipped import shipped_packages
from tests.support.server import eventually

EXAMPLES = Path(__file__).parents[2] / "examples"
KEYS = ("--keys", "run=ArrowRight,jump=Space")
WALK = """
import json
x = 0
while True:
    print("noise")
    print(json.dumps({"pos": [x, 0], "won": x == 3, "actions": ["left", "right"]}))
    x = max(0, x + (1 if input() == "right" else -1))
"""


def test_a_planted_trap_is_found_and_two_runs_end_it(kit, proxy):
    done = kit("browser", f"{EXAMPLES}/game.html?trap", *KEYS, "--episodes=5", "--url", proxy.url, "--json")
    assert set(done.report["stuck_spots"]) in ({"x=4"}, {"x=5"}, {"x=4", "x=5"})
    assert all(2 <= played["episodes"] == played["stuck"] <= 3 for played in done.report["players"].values())
    assert "stuck spot: x=" in kit("report", bare=True).stdout
    eventually(lambda: proxy.rows("drive")[0]["summary"].get("stuck"))


def test_a_late_answer_takes_the_fallback(kit, proxy, backend):
    proxy.set_role("ask", served_by="backend:up/slow")
    backend.default = lambda handler: handler.stall()
    report = kit(
        "browser", EXAMPLES / "game.html", *KEYS, "--episodes=1", "--late-ms=20", "--url", proxy.url, "--json"
    ).report
    assert report["players"]["decider"].items() >= {"late": 10, "ends": ["died at x=10"]}.items()


def test_a_process_is_played_with_the_standard_library_and_a_wall_is_no_trap(kit, tmp_path, proxy):
    (tmp_path / "walk.py").write_text(WALK)
    play = ("proc", f"{sys.executable} walk.py", "--steps=25", "--json")
    first, again = (kit(*play, "--no-laya", "--seed=3", bare=True).report for _ in range(2))
    assert first == again
    report = kit(*play, "--episodes=1", "--url", proxy.url, bare=True).report
    assert (report["ok"], list(report["players"])) == (True, ["decider", "random"])
    failed = kit(*play, "--url", f"http://127.0.0.1:{free_port()}")
    assert (failed.returncode, failed.stderr.count("\n"), "your code is not the cause" in failed.stderr) == (3, 1, True)
    assert "exit code 7" in kit("proc", "exit 7", "--no-laya").stdout


def test_commands_are_played_and_an_actions_name_stays_a_word(kit, tmp_path):
    state = """echo '{"x": '$(wc -l < moves)', "actions": ["go on", "$(touch hit)"]}'"""
    report = kit(
        "cmd",
        "--state",
        state,
        "--act",
        'echo "{action}" >> moves',
        "--reset",
        ": > moves",
        "--steps=3",
        "--no-laya",
        "--json",
        bare=True,
    ).report
    assert report["players"]["random"]["ends"] == ["out of steps at x=3"] * 2
    assert ((tmp_path / "moves").read_text(), (tmp_path / "hit").exists()) == ("go on\n" * 3, False)


def test_the_kit_inside_a_page(proxy):
    with served(f"{EXAMPLES}/game.html?trap") as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chrome(), args=CHROME_FLAGS).new_page()
        page.goto(url)
        page.add_script_tag(url=f"{proxy.url}/v1/laya/kit/laya-drive.js")
        report = page.evaluate(
            "LayaDrive.play({keys: {run: 'ArrowRight', jump: 'Space'}, holdMs: 5, lateMs: 15000, reset: () => x = 0})"
        )
    assert report["stuck_spots"]
    assert report["players"]["decider"]["episodes"] == 2


@pytest.mark.long
@pytest.mark.parametrize("name", [name for name, package in shipped_packages().items() if "```sh" in package.text])
def test_every_command_in_a_shipped_text_runs(proxy, tmp_path, name):
    for page in EXAMPLES.glob("*.html"):
        shutil.copy(page, tmp_path)
    package = shipped_packages()[name]
    text = package_text(name, package, package.text, {"tandem_url": proxy.url, "tandem_scratch": SCRATCH})
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for script in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        done = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
        )
        assert (done.returncode, bool(done.stdout), '"error"' in done.stdout) == (0, True, False), (
            done.stdout + done.stderr
        )
