"""Finds a model's folder: the user's own, the local copy from the Hugging Face hub, or a new download."""

import contextlib
import json
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import HfFileSystem, errors, list_repo_files, snapshot_download
from safetensors import SafetensorError, safe_open

from tandem.actors.errors import StartupError, first_line
from tandem.actors.gguf_header import Readable, naming_damage, read_opening_keys
from tandem.actors.gguf_names import (
    by_quant,
    only_model_in,
    part_names,
    parts_of,
    projector_among,
    repository_and_quant,
)
from tandem.actors.hub_progress import progress_options
from tandem.actors.local_models.catalog import in_another_programs_store
from tandem.actors.local_models.model import module_folders
from tandem.actors.settings import LAYA_SUBFOLDERS, MINILM, Settings, is_a_path

log = logging.getLogger(__name__)

_LAYA = "convaiinnovations/laya"
_MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LAYA_FILES = ["rl_agent_config.json", "model.safetensors", "tokenizer/*", "encoder/*"]
_SMALL_FILES = ["*.json", "*.jinja", "*.txt", "*.model"]
_OLLAMA_NAME = re.compile(r"[\w.-]+:[\w.-]+|(?:llama|qwen|gemma|mistral|phi|deepseek|granite|smollm|gpt-oss)[a-z\d.-]*")
_SUBFOLDERS = ["*/*"]
_INDEX = "model.safetensors.index.json"
_SINGLE_FILE = "model.safetensors"
_OPENING_BYTES = 2**18


def model_folder(name: str, *, download: bool = True) -> Path:
    """With all its weights; or its GGUF file. A whole local copy is used unasked, so a server starts offline."""
    if folder := _on_disk(name):
        return folder
    if not download:
        raise StartupError(f"{name} is not on disk; `tandem serve` will try to download it.")
    if wanted := repository_and_quant(name):
        return _download_gguf(*wanted)
    # The weights come last, so whole weights mean a whole copy. Only those that transformers reads are fetched.
    folder = _download(name, _SMALL_FILES, _SUBFOLDERS)
    folder = _download(name, [*_weight_names(folder), *_module_files(folder)])
    _require_weights(name, folder)
    return folder


def _module_files(folder: Path) -> list[str]:
    return [f"{module}/*{ending}" for module in module_folders(folder) for ending in (".json", ".safetensors")]


def remote_gguf_keys(repository: str, quant: str) -> dict[str, Any]:
    """Only the file's first bytes are fetched."""
    first, _ = _remote_gguf(repository, quant)
    with _hub_errors(repository):
        file = HfFileSystem().open(f"{repository}/{first}", "rb", block_size=_OPENING_BYTES)
    with naming_damage(f"{first} of {repository}"), file:
        return read_opening_keys(_RemoteFile(repository, file))


@dataclass(frozen=True, slots=True)
class _RemoteFile:
    """The hub is asked only as a file is read, and its refusals must not pass for damage."""

    repository: str
    file: Readable

    def read(self, size: int, /) -> bytes:
        with _hub_errors(self.repository):
            return self.file.read(size)


def is_on_disk(name: str) -> bool:
    """With all its weights."""
    return _on_disk(name) is not None


def description_folder(name: str) -> Path:
    """With a model's configuration, tokenizer and template, and perhaps no weights yet."""
    if folder := _on_disk(name):
        return folder
    if repository_and_quant(name):
        raise StartupError(f"A GGUF file is its own description; get it first, with `tandem models pull {name}`.")
    with _hub_errors(name):
        listed = list_repo_files(name)
    if _INDEX not in listed and _SINGLE_FILE not in listed:
        if quants := by_quant(listed):
            raise StartupError(f"{name} has GGUF files; write {name}:QUANT, with one of {', '.join(sorted(quants))}.")
        raise _no_weights(name)
    return _download(name, _SMALL_FILES, _SUBFOLDERS)


def decider_folder(name: str, settings: Settings, *, download: bool = True) -> Path:
    if own := settings.decider_models[name]:
        return own
    if name == MINILM:
        return model_folder(_MINILM, download=download)
    subfolder = LAYA_SUBFOLDERS[name]
    wanted = [(Path(subfolder) / pattern).as_posix() for pattern in _LAYA_FILES]
    for folder in _local_copies(_LAYA):
        if _is_whole(folder / subfolder):
            return folder / subfolder
    if not download:
        raise StartupError(f"{_LAYA} is not on disk; `tandem serve` will try to download it.")
    return _download(_LAYA, wanted) / subfolder


def multilingual_folder(settings: Settings, *, download: bool = True) -> Path | None:
    """MiniLM's second encoder. Without it the router still works, in English."""
    if settings.decider_models[MINILM]:
        return None
    try:
        return model_folder(_MULTILINGUAL_MINILM, download=download)
    except StartupError as error:
        if download:
            log.warning("The router reads English only: %s", error.message)
        return None


def fetch_decider(name: str, settings: Settings) -> None:
    decider_folder(name, settings)
    if name == MINILM:
        with contextlib.suppress(StartupError):  # only embeddings by its name need them
            complete_modules(_MULTILINGUAL_MINILM, multilingual_folder(settings))


def complete_modules(repository: str, folder: Path | None) -> None:
    """Fetches a sentence-transformers model's pooling, for a copy that was made without it."""
    if folder and not all((folder / module).is_dir() for module in module_folders(folder)):
        _download(repository, _module_files(folder))


def weight_files(folder: Path) -> list[Path]:
    """Those that are there. Mistral's `consolidated.safetensors` repeats its shards, and is not among them."""
    if folder.is_file():
        return parts_of(folder)
    return [folder / name for name in _weight_names(folder) if (folder / name).exists()]


def _weight_names(folder: Path) -> list[str]:
    if (folder / _SINGLE_FILE).exists() or not (folder / _INDEX).exists():
        return [_SINGLE_FILE]
    try:
        return sorted(set(json.loads((folder / _INDEX).read_bytes())["weight_map"].values()))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise StartupError(f"{folder / _INDEX} is damaged; delete it, and download the model again.") from None


def _on_disk(name: str) -> Path | None:
    path = Path(name).expanduser()
    if path.is_file():
        return parts_of(path.absolute())[0]
    if path.is_dir() and (file := only_model_in(path.absolute())):
        return parts_of(file)[0]
    if wanted := repository_and_quant(name):
        return _local_gguf(*wanted) or in_another_programs_store(name)
    if not path.is_dir() and (file := in_another_programs_store(name)):
        return file
    folder = _own_folder(name) or next(filter(_is_whole, _local_copies(name)), None)
    if folder:
        _require_weights(name, folder)
    return folder


def _own_folder(name: str) -> Path | None:
    path = Path(name).expanduser()
    if path.is_dir():
        return path
    if is_a_path(name):
        raise StartupError(f"The model {name} is not a folder or a file; give its folder, GGUF file or id on the hub.")
    if _OLLAMA_NAME.fullmatch(name):
        raise StartupError(
            f"{name} is a name in Ollama's style, and is neither in Ollama's store nor among those that Tandem can "
            "download. Give its id on Hugging Face, such as unsloth/Qwen3.5-4B-GGUF:Q4_K_M."
        )
    return None


def _local_gguf(repository: str, quant: str) -> Path | None:
    for folder in _local_copies(repository):
        first = by_quant(file.relative_to(folder).as_posix() for file in folder.rglob("*.gguf")).get(quant.upper())
        if first and all((folder / part).exists() for part in part_names(first)):
            return folder / first
    return None


def _remote_gguf(repository: str, quant: str) -> tuple[str, str | None]:
    """Its first part, and its projector."""
    with _hub_errors(repository):
        listed = list_repo_files(repository)
    files = by_quant(listed)
    if quant.upper() not in files:
        others = ", ".join(sorted(files)) or "none"
        raise StartupError(f"{repository} has no GGUF file in {quant}; it has {others}.")
    return files[quant.upper()], projector_among(listed, files[quant.upper()])


def _download_gguf(repository: str, quant: str) -> Path:
    first, projector = _remote_gguf(repository, quant)
    if projector:  # first, so that a whole model means a whole copy
        _download(repository, [projector])
    return _download(repository, part_names(first)) / first


def _no_weights(name: str) -> StartupError:
    return StartupError(f"{name} has no .safetensors weights; name a GGUF file itself, and serve others by --backend.")


def _require_weights(name: str, folder: Path) -> None:
    if not weight_files(folder):
        raise _no_weights(name)
    for file in _weight_names(folder):
        try:
            with safe_open(folder / file, "numpy"):  # it checks the file's size against its header
                pass
        except (OSError, SafetensorError):
            raise StartupError(f"{folder / file} is missing or cut short; delete it and download it again.") from None


def _is_whole(folder: Path) -> bool:
    """A download that was cut off leaves some of the files."""
    needed = ["config.json", "tokenizer_config.json", "tokenizer.json"]
    if (folder / "rl_agent_config.json").exists():
        needed = ["encoder/config.json", "tokenizer/tokenizer.json"]
    return all((folder / name).exists() for name in [*needed, *_weight_names(folder)])


def _local_copies(repository: str) -> list[Path]:
    """The latest commit's first. Fetching one file of a new commit leaves all others in the folder of an older one."""
    try:
        latest = Path(snapshot_download(repository, allow_patterns=[], ignore_patterns=["*"], local_files_only=True))
    except (OSError, ValueError):
        return []
    older: list[Path] = []
    with contextlib.suppress(OSError, ValueError):
        if latest.parent.name == "snapshots":
            # Another branch may hold other weights under the same names.
            named = {ref.read_text().strip() for ref in (latest.parents[1] / "refs").rglob("*") if ref.is_file()}
            others = (folder for folder in latest.parent.iterdir() if folder.name not in {*named, latest.name})
            older = sorted(others, key=lambda folder: folder.stat().st_mtime, reverse=True)
    return [latest, *older]


def _download(repository: str, wanted: list[str], skipped: list[str] | None = None) -> Path:
    with _hub_errors(repository):
        return Path(snapshot_download(repository, allow_patterns=wanted, ignore_patterns=skipped, **progress_options()))


@contextlib.contextmanager
def _hub_errors(repository: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's client passes on its transport's errors too
        raise StartupError(_said_of(repository, error)) from None


def _said_of(repository: str, error: Exception) -> str:
    """The hub's file system wraps a refusal in a FileNotFoundError."""
    if any(isinstance(one, errors.GatedRepoError) for one in (error, error.__cause__)):
        return f"{repository} is gated; accept its terms on huggingface.co, and set HF_TOKEN."
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return f"There is no model {repository} on the hub, nor such a folder; check the name."
    cause = first_line(error.__cause__ or error)[:80]
    return f"{repository} cannot be downloaded ({cause}); check the name and the network."
