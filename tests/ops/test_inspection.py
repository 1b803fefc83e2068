"""What is known of a model, and refused, before its weights are fetched."""

import json
import shutil

import pytest
from transformers import T5Config
from typer.testing import CliRunner

from tandem.actors.errors import StartupError
from tandem.actors.settings import Settings
from tandem.ops.cli import app
from tandem.ops.driver import inspection
from tandem.ops.driver.serve import serve
from tests.support.hub import Hub
from tests.support.models import save_tiny_model

NAME = "maker/model"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return save_tiny_model("qwen3", tmp_path_factory.mktemp("model"))


@pytest.fixture
def hub(saved, tmp_path, monkeypatch):
    hub = Hub(tmp_path / "cache", monkeypatch)
    hub.repositories[NAME] = shutil.copytree(saved, tmp_path / "source")
    # Another process would not see the fake hub.
    monkeypatch.setattr(inspection, "_inspect_in_own_process", inspection.inspect_model)
    return hub


def settings_in(folder, **fields):
    return Settings(home=folder / "home", device="cpu", precision="fp32", port=0, **fields)


def test_inspect_fetches_no_weights(hub, tmp_path):
    command = ["inspect", NAME, "--precision", "fp16", "--cache-gib", "0.25", "--home", str(tmp_path / "home")]
    report = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    expected = {"family": "qwen3", "runner": "packed", "precision": "fp16", "tools": "built-in", "context": 2048}
    assert report == report | expected | {"images": False, "memory_gib": 1.01, "fits": True}
    assert "context  2048 tokens\nmemory   1.0 GiB" in CliRunner().invoke(app, command).stdout
    assert hub.fetched_weights == []
    assert (tmp_path / "home").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("spoil", "fields", "problem"),
    [
        (T5Config().save_pretrained, {}, "t5 model, which cannot chat"),
        (lambda folder: (folder / "chat_template.jinja").unlink(), {}, "no chat template"),
        (None, {"context": 4096}, "reads at most 2048 tokens"),
        (None, {"cache_gib": 99999}, r"needs 99999\.8 GiB"),
    ],
)
def test_serve_refuses_before_any_weights_are_fetched(hub, tmp_path, spoil, fields, problem):
    if spoil:
        spoil(hub.repositories[NAME])
    with pytest.raises(StartupError, match=problem):
        serve(settings_in(tmp_path, model=NAME, **fields))
    assert hub.fetched_weights == []


def test_a_model_that_is_on_disk_is_not_checked_again(hub, tmp_path, monkeypatch):
    folder = inspection.fetch_model(NAME, settings_in(tmp_path))
    assert hub.fetched_weights == ["model.safetensors"]
    monkeypatch.setattr(inspection, "_inspect_in_own_process", lambda *_: pytest.fail("it was checked"))
    assert inspection.fetch_model(NAME, settings_in(tmp_path)) == folder


@pytest.mark.long
def test_the_check_in_its_own_process_gets_the_servers_settings(saved, tmp_path):
    report = inspection._inspect_in_own_process(str(saved), settings_in(tmp_path, context=512, memory_floor_gib=99999))
    assert (report.precision, report.context, report.fits) == ("fp32", 512, False)
    with pytest.raises(StartupError, match=r"^The model /no/such is not a folder"):
        inspection._inspect_in_own_process("/no/such", settings_in(tmp_path))
