"""Ollama's store: a manifest for each name, which lists blobs by their digests."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tandem.actors.local_models.model import MAX_DESCRIPTION_BYTES, LocalModel, model_at, read_object
from tandem.actors.settings import ChatDefaults, ModelOptions

OLLAMA = "ollama"

_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")
_MARKER = re.compile(r"<\S+>|\[\S+\]")
_LAYER = "application/vnd.ollama.image."


def _roots() -> list[Path]:
    if own := os.environ.get("OLLAMA_MODELS"):
        return [Path(own)]
    return [Path.home() / ".ollama/models", Path("/usr/share/ollama/.ollama/models")]  # the second is its service's


def _blob(root: Path, layer: object) -> Path | None:
    if isinstance(layer, dict) and _DIGEST.fullmatch(str(layer.get("digest"))):
        return root / "blobs" / str(layer["digest"]).replace(":", "-")
    return None


def _layer(root: Path, manifest: Path, kind: str) -> Path | None:
    layers = read_object(manifest).get("layers")
    for layer in layers if isinstance(layers, list) else ():
        if isinstance(layer, dict) and layer.get("mediaType") == _LAYER + kind:
            return _blob(root, layer)
    return None


def _manifests(root: Path) -> list[Path]:
    try:
        return sorted(root.glob("manifests/*/*/*/*"))
    except OSError:
        return []


def _modelfile(root: Path, manifest: Path, trained_context: int) -> ModelOptions:
    """Its SYSTEM and its parameters. A stop word that is a marker belongs to Ollama's own template."""
    parameters, system = _layer(root, manifest, "params"), _layer(root, manifest, "system")
    stated = read_object(parameters) if parameters else {}
    with contextlib.suppress(OSError, ValueError, TypeError):
        own = {key: value for key, value in stated.items() if key in ChatDefaults.model_fields}
        own["stop"] = [word for word in own.get("stop", ()) if not _MARKER.fullmatch(word)] or None
        if system and system.stat().st_size <= MAX_DESCRIPTION_BYTES:
            own["system"] = system.read_text(encoding="utf-8")
        if context := stated.get("num_ctx"):
            own["context"] = min(context, trained_context or context)
        return ModelOptions(**own)
    return ModelOptions()


def ollama_models() -> Iterator[LocalModel]:
    """One with an adapter is left out, since its weights alone are another model."""
    for root in _roots():
        for manifest in _manifests(root):
            host, namespace, model, tag = manifest.parts[-4:]
            name = f"{host}/{namespace}/{model}:{tag}".removeprefix("registry.ollama.ai/").removeprefix("library/")
            blob = _layer(root, manifest, "model")
            found = blob and not _layer(root, manifest, "adapter") and model_at(blob, name, OLLAMA)
            if found:
                config = _blob(root, read_object(manifest).get("config"))
                stated = read_object(config) if config else {}
                size = str(stated.get("model_type", found.parameter_size))
                options = _modelfile(root, manifest, found.trained_context)
                yield replace(
                    found, quantisation=str(stated.get("file_type", "")), parameter_size=size, options=options
                )


def ollama_projector(blob: Path) -> Path | None:
    root = blob.parent.parent
    own = (manifest for manifest in _manifests(root) if _layer(root, manifest, "model") == blob)
    return next(filter(None, (_layer(root, manifest, "projector") for manifest in own)), None)
