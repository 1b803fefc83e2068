import json
import os
import subprocess
import sys

import pytest

from tandem.kit.bundle import python_file


@pytest.fixture
def kit(tmp_path):
    """Runs the served file in an empty folder. `bare` leaves Python only its standard library."""
    (tmp_path / "laya_drive.py").write_text(python_file())

    def run(*arguments, bare=False, stdin="", **environment):
        command = [sys.executable, *["-S"] * bare, "laya_drive.py", *map(str, arguments)]
        done = subprocess.run(
            command,
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            text=True,
            env=os.environ | environment,
            timeout=120,
        )
        done.report = json.loads(done.stdout) if "--json" in arguments and done.stdout else None
        return done

    return run
