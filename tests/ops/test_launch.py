"""Real agents, through Tandem on the scripted backend."""

import json
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.agents import run_on_loopback
from tests.support.backend import Backend, call
from tests.support.server import Server

pytestmark = pytest.mark.long

ECHO = "echo marker-$((6*7))"
CODEX = ["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access"]
# The call, and the arguments that begin and continue a chat.
SCRIPTS = {
    "claude": (call("Bash", command=ECHO), ["--allowedTools=Bash", "-p"], ["--allowedTools=Bash", "-c", "-p"]),
    "codex": (call("exec_command", cmd=ECHO), CODEX, [*CODEX, "resume", "--last"]),
    "opencode": (call("bash", command=ECHO, description="Echo"), ["run"], ["run", "--continue"]),
    "pi": (call("bash", command=ECHO), ["-p"], ["-c", "-p"]),
}


def two_turns(client, home):
    """What runs inside the namespace."""
    made, begin, go_on = SCRIPTS[client]
    replies = iter([[made], "It is printed.", "You are welcome."])
    backend = Backend()
    backend.default = lambda handler: next(replies) if handler.body.get("tools") else "A title"
    (home / "project").mkdir()
    with Server(home / "tandem", *backend.flags, "--deciders", "none", "--context", 100_000) as server:
        for arguments in ([*begin, "Print a marker."], [*go_on, "Thanks"]):
            command = [sys.executable, "-m", "tandem.ops", "launch", client, "--url", server.url, "--", *arguments]
            subprocess.run(command, cwd=home / "project", stdin=subprocess.DEVNULL, check=True, timeout=240)
    (home / "requests.json").write_text(json.dumps(backend.requests))


@pytest.mark.parametrize("client", SCRIPTS)
def test_a_turn_with_a_call_then_another_and_each_prompt_begins_with_the_one_before(client, tmp_path):
    run_on_loopback(sys.executable, __file__, client, home=tmp_path)
    turns = [request for request in json.loads((tmp_path / "requests.json").read_text()) if request.get("tools")]
    assert (len(turns), "marker-42" in str(turns[1]), "tandem_note" in str(turns[0])) == (3, True, True)
    for before, after in pairwise(turns):
        assert (after["tools"], after["messages"][: len(before["messages"])]) == (before["tools"], before["messages"])


def test_agents_that_are_set_up_by_hand_as_the_manual_says(proxy, tmp_path):
    """`proxy` downloads the models that the server inside needs."""
    run_on_loopback(sys.executable, "-m", "pytest", "tests/ops/agents_set_up_by_hand.py", home=tmp_path)


if __name__ == "__main__":
    two_turns(sys.argv[1], Path.home())
