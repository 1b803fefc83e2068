"""The configuration file, `tandem models`, `tandem launch`, and the help."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from tandem.actors.errors import StartupError
from tandem.actors.hub import model_folder
from tandem.actors.settings import Settings
from tandem.ops.agents.clients import AGENTS, Target
from tandem.ops.cli import app
from tandem.ops.launch import free_port
from tests.support.server import tandem, write_files

SHOWS_ITSELF = f"""#!{sys.executable}
import json, os, sys, urllib.request
urllib.request.build_opener(urllib.request.ProxyHandler({{}})).open(os.environ["TANDEM_URL"] + "/ready")
print(json.dumps([sys.argv[1:], dict(os.environ)]))
sys.exit(7)
"""


def test_a_flag_wins_over_a_variable_and_that_over_the_file(tmp_path, monkeypatch):
    text = '\ufeffport = 1\r\ncontext = 100\nreplicas = 3\ncache-gib = 2\ndeciders = "none"\nskills = ["s"]\n'
    write_files(tmp_path, {"c.toml": text + '[backend]\nup = "http://127.0.0.1:1/v1"', "s/a": ""})
    monkeypatch.setenv("TANDEM_CONTEXT", "200")
    monkeypatch.setenv("TANDEM_PORT", "2")
    found = Settings(config=tmp_path / "c.toml", port=3)
    assert (found.port, found.context, found.replicas, found.cache_gib) == (3, 200, 3, 2)
    assert (found.decider_models, found.skills, list(found.backend)) == ({}, (tmp_path / "s",), ["up"])


@pytest.mark.parametrize(
    ("text", "said"), [("prot = 1", "did you mean `port`"), ("\nport 1", "line 2"), (None, "read")]
)
def test_a_bad_file_is_named(tmp_path, text, said):
    if text:
        (tmp_path / "c.toml").write_text(text)
    with pytest.raises(StartupError, match=f"c.toml.*{said}"):
        Settings(config=tmp_path / "c.toml")


def test_the_version():
    assert tandem("--version").stdout.startswith("tandem 0.")


@pytest.mark.parametrize("name", ["llama3.2:3b", "qwen3"])
def test_a_name_in_ollamas_style_gets_a_hint(name, tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path))
    with pytest.raises(StartupError, match="in Ollama's style"):
        model_folder(name)


def test_a_model_is_deleted_only_after_a_yes(tmp_path):
    write_files(tmp_path, {f"models--a--b/snapshots/{'0' * 40}/config.json": "{}", "models--a--b/refs/main": "0" * 40})
    cache = {"HF_HUB_CACHE": str(tmp_path)}
    assert tandem("models", "rm", "a/b", stdin="\n", **cache).returncode == 1
    assert "a/b  (not whole" in tandem("models", "list", **cache).stdout
    assert tandem("models", "rm", "a/b", stdin="y\n", **cache).returncode == 0
    assert not (tmp_path / "models--a--b").exists()


def test_the_help_has_every_command_once_and_the_daily_ones_first():
    listed = re.findall(r"(?m)^  ([a-z][a-z-]+)  ", CliRunner().invoke(app, ["--help"]).output)
    assert listed[:6] == ["serve", "run", "launch", "models", "status", "stop"]
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)


def test_claude_code_is_left_no_switch_to_another_provider(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_USE_A_NEW_CLOUD", "1")
    monkeypatch.setenv("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1")
    setup = AGENTS["claude"].set_up(Target("http://127.0.0.1:8000", "key", "tandem", 40_000, False, tmp_path))
    for environment in (setup.environment, json.loads(Path(setup.flags[1]).read_text())["env"]):
        assert environment["CLAUDE_CODE_USE_A_NEW_CLOUD"] == environment["CLAUDE_CODE_USE_MANTLE"] == ""
        assert "CLAUDE_CODE_USE_POWERSHELL_TOOL" not in environment


def test_a_missing_client_gets_its_install_line(tmp_path):
    assert "npm install -g @openai/codex" in tandem("launch", "codex", PATH=str(tmp_path)).stderr


def test_launch_starts_a_server_tells_the_client_its_limits_and_stops_it(backend, tmp_path):
    backend.pages["/v1/models"] = {"data": [{"id": "m", "max_model_len": 40_000}]}
    port = free_port()
    config = f'port = {port}\nhome = "home"\nmodel = "backend:up/m"\ndeciders = "none"\nbackend.up = "{backend.url}"'
    write_files(tmp_path, {"c.toml": config, "claude": SHOWS_ITSELF})
    (tmp_path / "claude").chmod(0o755)
    path = f"{tmp_path}:{os.environ['PATH']}"
    done = tandem("launch", "claude", "--config", tmp_path / "c.toml", "--", "-p", "a b", PATH=path)
    assert (done.returncode, "Starting the actors" in done.stderr) == (7, True), done.stderr
    arguments, environment = json.loads(done.stdout)
    assert (arguments[-2:], environment["CLAUDE_CODE_MAX_CONTEXT_TOKENS"]) == (["-p", "a b"], "40000")
    assert "No server answers" in tandem("chat", "--url", environment["ANTHROPIC_BASE_URL"], stdin="Hi").stderr
