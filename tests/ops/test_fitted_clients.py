"""The real Claude Code and Codex, fitted to a scripted small model."""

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

FLAGS = {
    "claude": ["--allowedTools", "Bash", "--permission-mode", "acceptEdits", "-p"],
    "codex": ["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access"],
}
TASK = "Use port 2 in größe 1.ini."
RULE = "Indent with three spaces."
MAX_PROMPT_CHARS = 9_000  # about 2,500 tokens


def one_task(client, home):
    """What runs inside the namespace."""
    project = home / "project"
    project.mkdir()
    (project / "größe 1.ini").write_text("[a]\nport = 1  # old\n")
    (project / {"claude": "CLAUDE.md", "codex": "AGENTS.md"}[client]).write_text(RULE)
    edit = call("edit", path="größe 1.ini", old="port = 1", new="port = 2")
    replies = iter([[edit], [call("write", path="new.txt", content="EOF\n$HOME\n")], "It is done."])
    backend = Backend()
    backend.default = lambda handler: next(replies) if handler.body.get("tools") else "A title"
    flags = ["--deciders", "none", "--context", 100_000, "--coaching", "on", "--guidance", "lean"]
    with Server(home / "tandem", *backend.flags, *flags) as server:
        command = [sys.executable, "-m", "tandem.ops", "launch", client, "--url", server.url, "--", *FLAGS[client]]
        with (home / "told.txt").open("w") as told:
            subprocess.run(
                [*command, TASK], cwd=project, stdin=subprocess.DEVNULL, stderr=told, timeout=240, check=True
            )
    (home / "requests.json").write_text(json.dumps(backend.requests))


@pytest.mark.parametrize("client", FLAGS)
def test_familiar_calls_change_real_files_under_a_short_prompt_that_keeps_the_users_rules(client, tmp_path):
    run_on_loopback(sys.executable, __file__, client, home=tmp_path)
    assert (tmp_path / "project/größe 1.ini").read_text() == "[a]\nport = 2  # old\n"
    assert (tmp_path / "project/new.txt").read_text() == "EOF\n$HOME\n"
    assert "leaves out" in (tmp_path / "told.txt").read_text()

    turns = [request for request in json.loads((tmp_path / "requests.json").read_text()) if request.get("tools")]
    first = json.dumps([turns[0]["messages"], turns[0]["tools"]], ensure_ascii=False)
    assert [tool["function"]["name"] for tool in turns[0]["tools"]] == ["read", "write", "edit", "bash"]
    assert (RULE in first, "größe 1.ini holds" in first, len(first) < MAX_PROMPT_CHARS) == (True, True, True)
    for before, after in pairwise(turns):
        assert (after["tools"], after["messages"][: len(before["messages"])]) == (before["tools"], before["messages"])


if __name__ == "__main__":
    one_task(sys.argv[1], Path.home())
