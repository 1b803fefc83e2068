"""pi and opencode, with the configuration in docs/clients.md. test_launch.py runs this file, on loopback only."""

import json
import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.agents import QUIET, ROOT
from tests.support.backend import call
from tests.support.server import write_files


@pytest.fixture
def agent(proxy, tmp_path):
    configs = re.findall(
        r"```json\n(.*?)```",
        (ROOT / "docs/clients.md").read_text().replace("http://127.0.0.1:8000", proxy.url),
        re.DOTALL,
    )
    names = [".pi/agent/models.json", ".pi/agent/settings.json", "project/opencode.json"]
    write_files(tmp_path, dict(zip(names, configs, strict=True)))
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    options = {
        "cwd": tmp_path / "project",
        "env": QUIET | {"HOME": str(tmp_path), "PATH": path},
        "stdin": subprocess.DEVNULL,
    }
    return lambda *command: subprocess.run(command, **options, check=True, timeout=240)


def assert_each_starts_with_the_one_before(requests):
    for before, after in pairwise(requests):
        assert json.dumps([after["tools"], after["messages"][: len(before["messages"])]]) == json.dumps(
            [before["tools"], before["messages"]]
        )


def test_opencode_completes_a_tool_loop_and_a_second_turn(agent, backend):
    replies = iter([[call("bash", command="echo marker-$((6*7))", description="Echo")], "Done.", "Again."])
    backend.default = lambda handler: next(replies) if handler.body.get("tools") else "A title"
    agent("opencode", "run", "Write a script that prints a marker.")
    agent("opencode", "run", "--continue", "Thanks")
    turns = [request for request in backend.requests if request.get("tools")]
    assert (len(turns), "marker-42" in str(turns[1])) == (3, True)
    assert "In opencode" in str(turns[0]["messages"][-1]), turns[0]["messages"][-1]
    assert_each_starts_with_the_one_before(turns)
    assert not any("tandem_note" in str(request) for request in backend.requests if not request.get("tools"))


def test_pi_gets_the_note_fetches_the_kit_finds_a_fault_and_mends_it(agent, backend):
    page = (ROOT / "examples/index.html").read_text()

    def check(handler):
        note = handler.body["messages"][1]["content"][-1]["text"]
        return [call("bash", command=re.search(r"```sh\n(.*?laya_drive.py page.*?)```", note, re.DOTALL)[1])]

    broken = [call("write", path="index.html", content=page.replace("form.reset()", "form.clear()"))]
    backend.script = [broken, check, [call("write", path="index.html", content=page)], check, "It is in index.html."]
    agent("pi", "--provider", "local", "--model", "tandem", "-p", "Build a shopping list web page.")
    _, failed, _, passed = (message["content"] for message in backend.sent if message["role"] == "tool")
    assert (failed[:4], "form.clear is not a function (index.html:" in failed, passed[:4]) == ("FAIL", True, "PASS")
    assert_each_starts_with_the_one_before(backend.requests)
