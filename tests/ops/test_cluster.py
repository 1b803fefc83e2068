import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
import yaml

from tandem.ops.launch import free_port
from tests.support.server import SMALL, Server, assistant, eventually, user

CLUSTER = yaml.safe_load((Path(__file__).parents[2] / "ray_cluster.yaml").read_text())


def test_the_cluster_file_passes_rays_own_checks():
    from ray.autoscaler._private.util import prepare_config, validate_config

    prepared = prepare_config(CLUSTER)
    validate_config(prepared)
    assert "tandem node --head" in prepared["head_start_ray_commands"][-1]


@contextlib.contextmanager
def node(environment, *flags):
    """Gives a function that kills the whole node."""
    common = [
        "--block",
        "--num-cpus=0",
        "--object-store-memory=134217728",
        "--node-ip-address=127.0.0.1",
        "--min-worker-port=0",
        "--max-worker-port=0",
    ]
    command = [sys.executable, "-m", "tandem.ops", "node", *common, "--dashboard-agent-listen-port=0", *flags]
    with (
        tempfile.NamedTemporaryFile("w+") as log,
        subprocess.Popen(command, env=os.environ | environment, stdout=log, stderr=log) as process,
    ):

        def kill():
            with contextlib.suppress(psutil.NoSuchProcess):
                for member in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
                    with contextlib.suppress(psutil.NoSuchProcess):
                        member.kill()

        try:
            eventually(lambda: "Ray runtime started" in Path(log.name).read_text() or process.poll() is not None, 90)
            assert process.poll() is None, Path(log.name).read_text()
            assert not any(
                "dashboard.py" in " ".join(child.cmdline()) for child in psutil.Process(process.pid).children()
            )
            yield kill
        finally:
            kill()


def listening_hosts():
    hosts = set()
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            hosts |= {c.laddr.ip.removeprefix("::ffff:") for c in process.net_connections() if c.status == "LISTEN"}
    return hosts


@pytest.mark.long
def test_replicas_spread_over_two_nodes_and_survive_the_loss_of_one(tmp_path, request):
    (tmp_path / "token").write_text("a-token-for-this-cluster")
    environment = {
        "RAY_AUTH_TOKEN_PATH": str(tmp_path / "token"),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # keeps Ray on loopback
        "PYTHONUNBUFFERED": "1",
    }
    port, scratch = free_port(), tempfile.mkdtemp(dir="/tmp")
    request.addfinalizer(lambda: shutil.rmtree(scratch, ignore_errors=True))
    checks = json.dumps(json.loads(re.search(r"'(\{.*\})'", CLUSTER["head_start_ray_commands"][-1])[1]))
    address, flags = (
        f"127.0.0.1:{port}",
        ("--model", SMALL, "--precision", "int8", "--deciders", "none", "--replicas", 2),
    )
    with (
        node(environment, "--head", f"--port={port}", f"--temp-dir={scratch}", f"--system-config={checks}"),
        node(environment | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "1"}, f"--address={address}") as kill_second,
        Server(tmp_path / "home", *flags, "--ray-address", address, **environment) as server,
    ):
        eventually(lambda: all(actor["state"] == "ready" for actor in server.read("actors")["actors"]), 90)
        nodes = {actor["name"]: actor["node"] for actor in server.read("actors")["actors"]}
        assert nodes["llm"] != nodes["llm-2"]
        assert nodes["store"] == nodes["api"]
        assert listening_hosts() == {"127.0.0.1"}
        chats = [[user(f"{topic} " * 50)] for topic in ("Apples.", "Rivers.")]

        def turn(messages):
            return server.chat(messages, {"X-Tandem": "raw"}, max_tokens=2)

        firsts = [turn(chat).json()["usage"] for chat in chats]
        for chat, first in reversed(list(zip(chats, firsts, strict=True))):
            again = turn([*chat, assistant(), user("More.")]).json()["usage"]
            assert again["prompt_tokens_details"]["cached_tokens"] >= first["prompt_tokens"]
        assert {row["reasoner"] for row in server.rows("turn")} == {"llm", "llm-2"}
        kill_second()
        assert {turn(chat).status_code for chat in chats} <= {200, 503}
        eventually(lambda: all(turn(chat).status_code == 200 for chat in chats), 60)
        eventually(
            lambda: (
                [a["node"] for a in server.read("actors")["actors"] if a["kind"] == "llm" and a["state"] == "ready"]
                == [nodes["api"]] * 2
            ),
            120,
        )
