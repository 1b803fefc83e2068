"""`tandem service`, with a PATH that holds nothing but stand-ins for systemctl and launchctl."""

import os
import plistlib
import sys

import pytest

from tandem.actors.errors import TandemError
from tandem.ops.commands import service
from tandem.ops.driver.home import locked
from tandem.ops.upkeep.service.launchd import Launchd
from tandem.ops.upkeep.service.systemd import Systemd

STAND_IN = """#!/bin/sh
echo "$*" >> "$HOME/calls"
[ -z "$REFUSAL" ] || { echo "$REFUSAL" >&2; exit 1; }
[ "$1" != print ]
"""


@pytest.fixture(autouse=True)
def calls(tmp_path, monkeypatch):
    for name in ("systemctl", "launchctl"):
        (tmp_path / name).write_text(STAND_IN)
        (tmp_path / name).chmod(0o755)
    for name in ("HOME", "PATH", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("TANDEM_HOME", str(tmp_path / '100% "mine"'))
    monkeypatch.setattr(service, "_manager", Systemd)
    return lambda: (tmp_path / "calls").read_text().splitlines()


def test_a_unit_runs_this_installation_on_this_home_and_holds_no_key(calls, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("TANDEM_API_KEY", "the-secret")
    service.install()
    unit = Systemd().file.read_text()
    assert f'ExecStart="{sys.executable}" "-P" "-m" "tandem.ops" "serve"\n' in unit
    assert f'"TANDEM_HOME={tmp_path}/100%% \\"mine\\""' in unit
    assert ("the-secret" in unit, "does not get TANDEM_API_KEY" in capsys.readouterr().out) == (False, True)
    service.uninstall()
    service.uninstall()
    verbs = [line.split()[1] for line in calls()]
    assert verbs == ["daemon-reload", "enable", "restart", "disable", "daemon-reload"]
    assert not Systemd().file.exists()


def test_a_mac_gets_an_agent(calls, tmp_path):
    file = tmp_path / "Library/LaunchAgents/local.tandem.plist"
    Launchd().install()
    agent = plistlib.loads(file.read_bytes())
    assert (agent["ProgramArguments"][0], agent["EnvironmentVariables"]["PATH"]) == (sys.executable, str(tmp_path))
    assert calls()[-1] == f"bootstrap gui/{os.getuid()} {file}"
    Launchd().uninstall()
    assert (calls()[-2].split()[0], file.exists()) == ("bootout", False)


def test_a_failure_is_told_and_leaves_no_unit(tmp_path, monkeypatch):
    monkeypatch.setenv("REFUSAL", "Failed to connect to bus")
    with pytest.raises(TandemError, match="daemon-reload` failed: Failed to connect to bus"):
        service.install()
    (tmp_path / "systemctl").unlink()
    with pytest.raises(TandemError, match="no systemctl"):
        service.install()
    assert not Systemd().file.exists()


def test_a_server_that_was_started_by_hand_must_stop_first(tmp_path, monkeypatch):
    monkeypatch.setenv("TANDEM_HOME", str(tmp_path / "home"))
    with locked(tmp_path / "home", "http://127.0.0.1:8000"), pytest.raises(TandemError, match="tandem stop"):
        service.install()
