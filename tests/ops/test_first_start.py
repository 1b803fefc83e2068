"""A first start with no --model, against a stand-in for the hub."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tandem.actors.hub import model_folder
from tandem.ops.driver.fitting_models import CPU_MODEL, MEASURED_MODEL
from tests.support.gguf_files import save_gguf
from tests.support.hub_server import hub_server
from tests.support.models import tiny_model
from tests.support.server import SMALL

pytestmark = pytest.mark.long

CHOOSE = """
import logging
from tandem.actors import machine
from tandem.actors.settings import Settings
from tandem.ops.driver.default_model import with_default_model
logging.basicConfig(format="%(message)s")
machine.free_bytes = lambda: 2**34
print(with_default_model(Settings(device="cpu")).model)
"""


@pytest.mark.parametrize("is_on_the_hub", [True, False])
def test_a_default_that_fails_or_cannot_be_had_gives_way_and_says_why(tmp_path, is_on_the_hub):
    repositories = {MEASURED_MODEL: model_folder(SMALL)}
    if is_on_the_hub:
        folder = repositories[CPU_MODEL.partition(":")[0]] = tmp_path / "published"
        folder.mkdir()
        save_gguf(tiny_model("qwen3_5_text"), folder / "Qwen3.5-4B-Q4_K_M.gguf", lambda _: "Q8_0")
    llama_server = Path("build/engines/bin/llama-server").absolute()
    with hub_server(repositories) as address:
        own = {"HF_ENDPOINT": address, "HF_HUB_CACHE": tmp_path / "hub", "HF_HUB_OFFLINE": "0"}
        own |= {"TANDEM_HOME": tmp_path, "TANDEM_LLAMA_SERVER": llama_server}
        done = subprocess.run([sys.executable, "-c", CHOOSE], env=os.environ | own, capture_output=True, text=True)
    assert done.stdout.strip() == MEASURED_MODEL, done.stderr
    assert f"Going on without {CPU_MODEL}" in done.stderr
    assert ("on llama.cpp, since it fails" in done.stderr) == (is_on_the_hub and llama_server.exists())
