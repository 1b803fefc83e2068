import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.server import SMALL, Server

ROOT = Path(__file__).parents[2]


@pytest.mark.long
def test_a_wheel_and_a_git_url_each_give_a_whole_server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, "-m", "venv", "env"], check=True)
    pip = ["env/bin/pip", "-q"]
    subprocess.run([*pip, "wheel", "--no-deps", f"git+{ROOT.as_uri()}"], check=True)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "env/bin/python"))
    for number, source in enumerate([*tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}"]):
        subprocess.run([*pip, "install", "-c", ROOT / "constraints.txt", source], check=True)
        with Server(
            tmp_path / f"home{number}", "--model", SMALL, "--deciders", "minilm", "--guidance", "full"
        ) as server:
            assert server.chat("Write a poem.", max_tokens=3).headers["x-tandem-packages"] == "writing"
            assert server.http.get("/v1/library/search?q=git").json()[0]["name"] == "git"
            for path in (
                "/dashboard",
                "/dashboard/static/app.js",
                "/dashboard/static/jsoneditor.js",
                "/v1/laya/kit/laya_drive.py",
                "/v1/laya/kit/laya-drive.js",
            ):
                assert server.http.get(path).status_code == 200
        (package,) = tmp_path.glob("env/lib/*/site-packages/tandem")
        for needed in (ROOT / "actors/quality_text.txt", *ROOT.glob("actors/llm/kernels/*.[ch]")):
            assert (package / needed.relative_to(ROOT)).is_file()
        (record,) = tmp_path.glob("env/lib/*/site-packages/tandem_conductor-*/top_level.txt")
        assert record.read_text().split() == ["tandem"]
        subprocess.run([*pip, "uninstall", "-y", "tandem-conductor"], check=True)
