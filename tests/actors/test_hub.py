"""What is fetched from the hub, and when a local copy counts as whole."""

import json
from unittest.mock import MagicMock

import numpy as np
import pytest
from huggingface_hub import constants, errors
from safetensors.numpy import save

from tandem.actors.errors import StartupError
from tandem.actors.gguf_names import by_quant, projector_among
from tandem.actors.hub import description_folder, is_on_disk, model_folder, remote_gguf_keys, weight_files
from tests.support.hub import Hub
from tests.support.server import write_files

NAME = "maker/model"
SHARDS = ["model-1.safetensors", "model-2.safetensors"]
WEIGHTS = save({"weight": np.ones(64)})
FILES = {
    **dict.fromkeys(["config.json", "tokenizer.json", "tokenizer_config.json", "original/params.json"], "{}"),
    **dict.fromkeys([*SHARDS, "consolidated.safetensors", "original/model.safetensors"], WEIGHTS),
    "model.safetensors.index.json": json.dumps({"weight_map": dict(zip("ab", SHARDS, strict=True))}),
}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path / "cache", monkeypatch)
    hub.repositories[NAME] = write_files(tmp_path / "source", FILES)
    return hub


def test_weights_that_repeat_the_shards_are_neither_fetched_nor_counted(hub):
    model_folder(NAME)
    assert hub.fetched_weights == SHARDS
    assert [file.name for file in weight_files(hub.repositories[NAME])] == SHARDS


def test_a_description_has_no_weights_and_is_no_whole_copy(hub):
    assert (description_folder(NAME) / "config.json").exists()
    assert (hub.fetched_weights, is_on_disk(NAME)) == ([], False)


@pytest.mark.parametrize("file", ["model.safetensors.index.json", "tokenizer.json", *SHARDS])
def test_an_interrupted_download_is_not_whole_and_goes_on(hub, file):
    hub.cut_at = file
    with pytest.raises(StartupError, match="cannot be downloaded"):
        model_folder(NAME)
    with pytest.raises(StartupError, match="not on disk"):
        model_folder(NAME, download=False)
    hub.cut_at = None
    folder = model_folder(NAME)
    hub.repositories.clear()
    assert (model_folder(NAME), hub.fetched_weights) == (folder, SHARDS)


@pytest.mark.parametrize("kept_bytes", [0, 20, len(WEIGHTS) - 1, None])
def test_a_shard_that_is_cut_or_missing_is_named(tmp_path, kept_bytes):
    write_files(tmp_path, FILES | {SHARDS[1]: WEIGHTS[:kept_bytes]})
    if kept_bytes is None:
        (tmp_path / SHARDS[1]).unlink()
    with pytest.raises(StartupError, match=r"model-2\.safetensors is missing or cut short"):
        model_folder(str(tmp_path))


def test_a_repository_without_safetensors_is_refused_with_nothing_fetched(hub, tmp_path):
    hub.repositories[NAME] = write_files(tmp_path / "old", {"config.json": "{}", "pytorch_model.bin": "x"})
    with pytest.raises(StartupError, match=r"no \.safetensors"):
        description_folder(NAME)
    assert hub.fetched == []


def test_one_quantisation_of_a_gguf_repository_is_fetched_with_all_its_parts(hub, tmp_path):
    parts = [f"Q8_0/model-Q8_0-0000{number}-of-00002.gguf" for number in (1, 2)]
    hub.repositories["maker/gguf"] = write_files(tmp_path / "gguf", dict.fromkeys([*parts, "model-Q4_K_M.gguf"], ""))
    with pytest.raises(StartupError, match="with one of Q4_K_M, Q8_0"):
        description_folder("maker/gguf")
    with pytest.raises(StartupError, match="no GGUF file in Q2_K; it has Q4_K_M, Q8_0"):
        model_folder("maker/gguf:Q2_K")
    hub.cut_at = parts[1]
    with pytest.raises(StartupError, match="cannot be downloaded"):
        model_folder("maker/gguf:q8_0")
    assert not is_on_disk("maker/gguf:Q8_0")
    hub.cut_at = None
    assert len(weight_files(model_folder("hf.co/maker/gguf:q8_0"))) == 2
    assert (hub.fetched, is_on_disk("maker/gguf:Q8_0")) == (parts, True)


def test_drafters_and_importance_matrices_are_no_models():
    models = {"F16": "gemma-4-it-F16.gguf", "Q8_0": "gemma-4-it-Q8_0.gguf"}
    others = ["mtp-g-F16.gguf", "MTP/g-Q8_0-MTP.gguf", "eagle3-g-F16.gguf", "imatrix.gguf", "g-BF16.imatrix.gguf"]
    files = [*models.values(), *others, "mmproj-F16.gguf"]
    assert (by_quant(files), projector_among(files, models["F16"])) == (models, "mmproj-F16.gguf")
    assert by_quant(["q-MTP-Q8_0.gguf", "q-IQ4_XS-imatrix.gguf", "q-NVFP4.gguf"]).keys() == {"Q8_0", "IQ4_XS", "NVFP4"}


def test_a_copy_at_an_older_commit_still_starts_offline_and_another_branchs_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    old, new, branch = (digit * 40 for digit in "123")
    files = {f"snapshots/{old}/{name}": content for name, content in (FILES | {"m-Q4_K_M.gguf": ""}).items()}
    files |= {f"snapshots/{new}/m-Q8_0.gguf": "", f"snapshots/{branch}/m-Q6_K.gguf": ""}
    write_files(tmp_path / "models--maker--model", files | {"refs/main": new, "refs/other": branch})
    assert model_folder(NAME, download=False).name == old
    assert [model_folder(f"{NAME}:{quant}", download=False).parent.name for quant in ("Q4_K_M", "Q8_0")] == [old, new]
    assert not is_on_disk(f"{NAME}:Q6_K")


@pytest.mark.parametrize(
    ("error", "said"),
    [(errors.GatedRepoError("403", response=MagicMock()), "is gated"), (ConnectionError(), "cannot be downloaded")],
)
def test_a_file_that_the_hub_does_not_give_is_not_called_damaged(hub, tmp_path, error, said):
    hub.repositories[NAME] = write_files(tmp_path / "gguf", {"m-Q8_0.gguf": ""})
    hub.open = lambda *_, **__: MagicMock(**{"read.side_effect": error, "__exit__.return_value": False})
    with pytest.raises(StartupError, match=said):
        remote_gguf_keys(NAME, "Q8_0")
