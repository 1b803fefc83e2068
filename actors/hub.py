"""Finds a model's folder: the user's own, the local copy from the Hugging Face hub, or a new download."""

import json
from pathlib import Path

from huggingface_hub import errors, snapshot_download

from tandem.actors.errors import StartupError, first_line
from tandem.actors.settings import LAYA_SUBFOLDERS, MINILM, Settings

_LAYA = "convaiinnovations/laya"
_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_LAYA_FILES = ["rl_agent_config.json", "model.safetensors", "tokenizer/*", "encoder/*"]
_MODEL_FILES = ["*.json", "*.safetensors", "*.jinja", "*.txt", "*.model"]


def model_folder(name: str, *, download: bool = True) -> Path:
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if name.startswith(("/", ".", "~")):
        raise StartupError(f"The model {name} is not a folder; give a model's folder, or its id on the hub.")
    return _snapshot(name, _MODEL_FILES, download, skipped=["*/*"])


def decider_folder(name: str, settings: Settings, *, download: bool = True) -> Path:
    if own := settings.decider_models[name]:
        return own
    if name == MINILM:
        return model_folder(_MINILM, download=download)
    subfolder = LAYA_SUBFOLDERS[name]
    return _snapshot(
        _LAYA, [(Path(subfolder) / pattern).as_posix() for pattern in _LAYA_FILES], download, subfolder=subfolder
    )


def _is_whole(folder: Path) -> bool:
    """A download that was cut off leaves some of the files."""
    index = folder / "model.safetensors.index.json"
    weights = set(json.loads(index.read_text())["weight_map"].values()) if index.exists() else {"model.safetensors"}
    beside = {"config.json", "tokenizer_config.json", "tokenizer.json"}
    if (folder / "rl_agent_config.json").exists():
        beside = {"encoder/config.json", "tokenizer/tokenizer.json"}
    return all((folder / name).exists() for name in weights | beside)


def _snapshot(
    repository: str, wanted: list[str], download: bool, *, skipped: list[str] | None = None, subfolder: str = ""
) -> Path:
    """A whole local copy is used without asking the hub, so a server starts offline and tells nobody."""

    def fetch(*, local: bool) -> Path:
        found = snapshot_download(repository, allow_patterns=wanted, ignore_patterns=skipped, local_files_only=local)
        return Path(found) / subfolder

    try:
        if _is_whole(folder := fetch(local=True)):
            return folder
    except (OSError, ValueError):
        pass
    if not download:
        raise StartupError(f"{repository} is not on disk; `tandem serve` will try to download it.")
    try:
        return fetch(local=False)
    except errors.GatedRepoError:
        raise StartupError(f"{repository} is gated; accept its terms on huggingface.co, and set HF_TOKEN.") from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise StartupError(f"There is no model {repository} on the hub, nor such a folder; check the name.") from None
    except Exception as error:  # the hub's client passes on its transport's errors too
        cause = first_line(error.__cause__ or error)[:80]
        raise StartupError(f"{repository} cannot be downloaded ({cause}); check the name and the network.") from None
