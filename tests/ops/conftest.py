import json

import pytest

from tandem.ops.bench.command import bench


@pytest.fixture
def run(backend, tmp_path, capsys):
    """A suite of `tandem bench` on the scripted backend. It gives the figures by name and subject."""

    def run(suite="tasks", **flags):
        defaults = {"url": backend.url, "half": "tune", "subjects": "served", "out": tmp_path / "out"}
        bench([suite], home=tmp_path, as_json=True, **defaults | flags)
        figures = json.loads(capsys.readouterr().out)["figures"]
        return {(figure["name"], figure["subject"]): figure["value"] for figure in figures}

    return run
