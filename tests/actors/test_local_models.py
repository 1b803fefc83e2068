"""Finding the models on this machine."""

import json
import struct

import pytest
from huggingface_hub import constants

from tandem.actors import hub
from tandem.actors.errors import StartupError
from tandem.actors.gguf_names import projector_among
from tandem.actors.local_models.catalog import read_catalog
from tandem.actors.local_models.folders import projector_of
from tandem.actors.settings import Settings
from tandem.ops.driver.configured_models import check_configured_models, with_configured_model
from tandem.ops.driver.inspection import fetch_model
from tests.support.hub import Hub
from tests.support.server import write_files
from tests.support.stores import add_to_ollama


def gguf(architecture="llama", name=""):
    def text(words):
        return struct.pack("<Q", len(words)) + words.encode()

    keys = {"general.architecture": architecture, "general.name": name}
    entries = [text(key) + struct.pack("<I", 8) + text(value) for key, value in keys.items()]
    return b"GGUF" + struct.pack("<IQQ", 3, 0, len(keys)) + b"".join(entries)


def checkpoint(prefix, model_class="LlamaForCausalLM", **config):
    files = {"config.json": json.dumps({"architectures": [model_class]} | config), "model.safetensors": "weights"}
    return {f"{prefix}/{name}": text for name, text in (files | {"chat_template.jinja": "chat"}).items()}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "ollama"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    pooling = [{"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}]
    files = {
        **checkpoint("hub/models--org--chat/snapshots/a"),
        **checkpoint("hub/models--org--ranker/snapshots/a", "BertForSequenceClassification", id2label={"0": "x"}),
        **checkpoint("hub/models--org--vectors/snapshots/a", "BertModel"),
        "hub/models--org--vectors/snapshots/a/modules.json": json.dumps(pooling),
        "hub/models--org--vectors/snapshots/a/1_Pooling/config.json": "{}",
        "hub/models--org--cut-off/snapshots/a/config.json": "{}",
        "hub/models--org--odd/snapshots/a/config.json": "[1",
        "hub/models--org--big-GGUF/snapshots/a/big-Q4_K_M.gguf": gguf(),
        "hub/models--org--big-GGUF/snapshots/b/big-Q8_0.gguf": gguf(),
        ".lmstudio/models/pub/Small-GGUF/Small-Q6_K.gguf": gguf(),
        ".lmstudio/models/pub/Small-GGUF/mmproj-F16.gguf": gguf("clip"),
        "own/deep/mine.gguf": gguf(),
        "own/half-00001-of-00002.gguf": gguf(),
        "own/caf\udce9.gguf": gguf(),
        "own/page.gguf": "<html>",
        "ollama/manifests/host/library/broken/latest": '{"layers": [{"digest": "../../own/deep/mine.gguf"}]}',
    }
    write_files(tmp_path, files)
    add_to_ollama(tmp_path / "ollama", "library/qwen3/latest", model=gguf("qwen3"), projector=gguf("clip"))
    add_to_ollama(tmp_path / "ollama", "ada/tuned/8b", model=gguf(name="tuned"))
    add_to_ollama(tmp_path / "ollama", "ada/adapted/8b", model=gguf(), adapter=b"more")
    add_to_ollama(tmp_path / "ollama", "library/nomic-embed-text/latest", model=gguf("nomic-bert"))
    return tmp_path


def test_each_store_is_read_and_what_is_not_whole_is_left_out(machine):
    models = read_catalog(Settings(model_folders=[machine / "own"])).models
    assert {model.name: model.use for model in models if model.use != "chat"} == {
        "org/ranker": "reranking",
        "org/vectors": "embedding",
    }
    assert {model.name for model in models if model.use == "chat"} == {
        *("org/chat", "org/big-GGUF:Q4_K_M", "org/big-GGUF:Q8_0"),
        *("pub/Small-GGUF:Q6_K", "mine", "qwen3:latest", "ada/tuned:8b"),
    }
    assert read_catalog(Settings(model_stores="none")).models == []


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("qwen3", "qwen3:latest"),
        ("hf.co/org/big-GGUF:q8_0", "org/big-GGUF:Q8_0"),
        ("small-gguf", "pub/Small-GGUF:Q6_K"),
        ("chat:latest", "org/chat"),
        ("org/big-GGUF", None),
        ("qwen3:8b", None),
        ("ada/tuned", None),
        ("~/own/deep/mine.gguf", None),
    ],
)
def test_a_name_means_one_model_or_none(machine, name, meant):
    assert getattr(read_catalog(Settings()).find(name), "name", None) == meant


def test_aliases_and_options_from_a_file(machine, caplog):
    tables = """
    [models]
    quick = "./own/deep"
    gone = "nothing:here"
    qwen3 = { context = 4096, cache-gib = 1, coaching = "off" }
    """
    settings = Settings(config=write_files(machine, {"config.toml": tables}) / "config.toml", context=512)
    catalog = read_catalog(settings)
    assert catalog.find("quick").path == machine / "own/deep/mine.gguf"
    assert settings.for_another_model("", catalog.find("qwen3:latest").options).context == 4096
    assert settings.for_another_model("", catalog.find("quick").options).context is None
    served = with_configured_model(settings.model_copy(update={"model": "QWEN3"}))
    assert (served.model, served.context, served.cache_gib) == ("qwen3:latest", 512, 1)
    assert (served.coaching, served.served_options.coaching) == ("auto", "off")
    check_configured_models(settings)
    assert [record.args for record in caplog.records] == [("nothing:here",)]


def test_the_served_model_may_be_another_programs_or_a_folder_with_one_file(machine):
    assert hub.model_folder("qwen3").read_bytes() == gguf("qwen3")
    assert projector_of(hub.model_folder("qwen3")).read_bytes() == gguf("clip")
    file = hub.model_folder(str(machine / ".lmstudio/models/pub/Small-GGUF"))
    assert (file.name, projector_of(file).name) == ("Small-Q6_K.gguf", "mmproj-F16.gguf")


def test_a_projector_goes_only_with_its_own_model():
    files = ["a-Q4_0.gguf", "b-Q4_0.gguf", "mmproj-a-Q8_0.gguf", "mmproj-a-f16.gguf", "mmproj-F16.gguf"]
    assert [projector_among(files, model) for model in files[:2]] == ["mmproj-a-f16.gguf", None]


def test_a_file_that_cannot_run_is_refused_from_its_header(tmp_path, monkeypatch):
    fake = Hub(tmp_path / "cache", monkeypatch)
    files = {"m-Q4_0.gguf": gguf("glm4moe"), "m-Q8_0.gguf": gguf("qwen3moe"), "mmproj-F16.gguf": gguf("clip")}
    fake.repositories["org/m"] = write_files(tmp_path / "remote", files)
    settings = Settings(llama_server="no-such-program")
    with pytest.raises(StartupError, match="'glm4moe'"):
        fetch_model("org/m:Q4_0", settings)
    assert fake.fetched == []
    fetch_model("org/m:Q8_0", settings)
    assert fake.fetched == ["mmproj-F16.gguf", "m-Q8_0.gguf"]
