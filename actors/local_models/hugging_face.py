"""Hugging Face's cache, under the names by which a model is downloaded."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import constants

from tandem.actors.gguf_names import by_quant
from tandem.actors.local_models.model import LocalModel, model_at

STORE = "huggingface"


def _snapshots(repository: Path) -> list[Path]:
    """The main branch's first, and then the newest. Files that were fetched at different times lie in several."""
    with contextlib.suppress(OSError, ValueError):
        main = (repository / "refs/main").read_text().strip() if (repository / "refs/main").exists() else ""
        return sorted(repository.glob("snapshots/*"), key=lambda one: (one.name != main, -one.stat().st_mtime))
    return []


def hugging_face_models() -> Iterator[LocalModel]:
    for repository in sorted(Path(constants.HF_HUB_CACHE).glob("models--*")):
        name = repository.name.removeprefix("models--").replace("--", "/")
        for snapshot in _snapshots(repository):
            files = by_quant(file.relative_to(snapshot).as_posix() for file in snapshot.rglob("*.gguf"))
            paths = {name: snapshot} | {f"{name}:{quant}": snapshot / file for quant, file in files.items()}
            yield from filter(None, (model_at(path, own_name, STORE) for own_name, path in paths.items()))
