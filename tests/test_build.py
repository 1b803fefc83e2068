import os
import shutil
import subprocess
import sys
from pathlib import Path

from tandem.ops.launch import free_port


def test_a_build_that_cannot_fetch_the_editor_fails_and_says_why(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "setup.py", tmp_path)
    environment = os.environ | {"NPM_CONFIG_REGISTRY": f"http://127.0.0.1:{free_port()}", "no_proxy": "*"}
    built = subprocess.run([sys.executable, "setup.py"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert built.returncode
    assert "NPM_CONFIG_REGISTRY" in built.stderr
