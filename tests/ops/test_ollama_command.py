"""The real `ollama` command against Tandem, with a stand-in for the hub."""

import os
import shutil
import subprocess

import pytest

from tandem.actors.hub import model_folder
from tests.support.hub_server import hub_server
from tests.support.server import SMALL, Server

pytestmark = [pytest.mark.long, pytest.mark.skipif(not shutil.which("ollama"), reason="there is no ollama")]


def test_it_pulls_creates_runs_and_stops_a_model(tmp_path, scripted):
    with hub_server({SMALL: model_folder(SMALL)}) as address:
        hub = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "0"}
        own = {"TANDEM_ALLOW_PULL": "1", "TANDEM_MODEL_STORES": "huggingface"}
        with Server(tmp_path / "home", *scripted.flags, "--deciders", "none", **hub, **own) as server:

            def ollama(*words):
                environment = os.environ | {"OLLAMA_HOST": server.url, "HOME": str(tmp_path)}
                options = {"env": environment, "stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
                done = subprocess.run(["ollama", *words], **options, timeout=300)
                assert done.returncode == 0, done.stderr
                return done.stdout + done.stderr

            assert "100%" in ollama("pull", "smollm2:135m")
            modelfile = tmp_path / "Modelfile"
            modelfile.write_text("FROM smollm2:135m\nSYSTEM Answer in one word.\nPARAMETER temperature 0\n")
            ollama("create", "brief", "-f", str(modelfile))
            assert "Answer in one word." in ollama("show", "brief")
            assert "Paris" in ollama("run", "brief", "What is the capital of France?")
            assert SMALL in ollama("ps")
            ollama("stop", "brief")
            assert SMALL not in ollama("ps")
            ollama("rm", "brief")
            assert "brief" not in ollama("list")
