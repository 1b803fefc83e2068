"""Models in plain folders: the owner's own, and LM Studio's."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tandem.actors.gguf_names import by_quant, models_among, projector_among, stem_of
from tandem.actors.local_models.model import LocalModel, model_at
from tandem.actors.local_models.ollama import ollama_projector

LM_STUDIO = "lm-studio"
MAX_DEPTH = 3
MAX_FOLDERS = 2_000  # under one root


def _walk(root: Path) -> Iterator[tuple[Path, list[str]]]:
    for folder, inner, files in islice(os.walk(root, followlinks=True), MAX_FOLDERS):
        is_deepest = len(Path(folder).relative_to(root).parts) >= MAX_DEPTH
        inner[:] = [] if is_deepest else sorted(name for name in inner if not name.startswith("."))
        yield Path(folder), sorted(files)


def folder_models(root: Path) -> Iterator[LocalModel]:
    """A GGUF file is named as the file is, and safetensors as their folder."""
    for folder, files in _walk(root):
        paths = {stem_of(file): folder / file for file in models_among(files)}
        if "config.json" in files:
            paths[folder.name] = folder
        yield from filter(None, (model_at(path, name, "folder") for name, path in paths.items()))


def lm_studio_models() -> Iterator[LocalModel]:
    """It keeps a hub's repositories under their own names."""
    for root in (Path.home() / ".lmstudio/models", Path.home() / ".cache/lm-studio/models"):
        for folder, files in _walk(root):
            for quant, file in by_quant(files).items():
                if model := model_at(folder / file, f"{folder.relative_to(root).as_posix()}:{quant}", LM_STUDIO):
                    yield model


def projector_of(file: Path) -> Path | None:
    """The file with a GGUF model's eyes."""
    if file.name.startswith("sha256-"):
        return ollama_projector(file)
    name = projector_among([other.name for other in file.parent.glob("*.gguf")], file.name)
    return file.with_name(name) if name else None
