"""A model on disk, and what its files say that it is for."""

import contextlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from tandem.actors.errors import StartupError
from tandem.actors.gguf_header import naming_damage, read_opening_keys
from tandem.actors.gguf_names import parts_of, quant_of
from tandem.actors.settings import ModelOptions

Use = Literal["chat", "embedding", "reranking"]

ACTOR_PREFIX = "model/"
MAX_DESCRIPTION_BYTES = 16 * 2**20

_NOT_FOR_CHAT = ("bert", "clip", "embed", "t5", "whisper")  # parts of GGUF architectures' names
_CHAT_CLASSES = ("ForCausalLM", "ForConditionalGeneration", "LMHeadModel")
_MODULES_WITHOUT_FILES = ("Normalize",)


@dataclass(frozen=True, slots=True)
class LocalModel:
    name: str
    path: Path  # a folder, or a GGUF file
    store: str
    use: Use
    family: str
    size_bytes: int
    modified_at: float
    quantisation: str = ""
    parameter_size: str = ""  # such as 3.1B, where it is stated
    trained_context: int = 0
    options: ModelOptions = field(default_factory=ModelOptions)

    @property
    def actor(self) -> str:
        return ACTOR_PREFIX + self.name


def read_json(path: Path) -> Any:
    """None for a file that is not there, or is no JSON. Another program's store may hold anything."""
    with contextlib.suppress(OSError, ValueError, RecursionError):
        if path.is_file() and path.stat().st_size <= MAX_DESCRIPTION_BYTES:
            return json.loads(path.read_bytes())
    return None


def read_object(path: Path) -> dict[str, Any]:
    content = read_json(path)
    return content if isinstance(content, dict) else {}


def model_at(path: Path, name: str, store: str) -> LocalModel | None:
    """None for what is no whole model that Tandem has a use for."""
    with contextlib.suppress(OSError, StartupError, ValueError, TypeError, LookupError, AttributeError):
        name.encode()  # a file's name need not be text, and no client could send that
        return _in_file(path, name, store) if path.is_file() else _in_folder(path, name, store)
    return None


def _in_file(path: Path, name: str, store: str) -> LocalModel | None:
    with naming_damage(path), path.open("rb") as file:
        keys = read_opening_keys(file)
    family = str(keys["general.architecture"])
    if any(part in family for part in _NOT_FOR_CHAT) or keys.get(f"{family}.pooling_type"):
        return None
    if keys.get("general.type", "model") != "model":  # an adapter, or a projector
        return None
    return LocalModel(
        name,
        path,
        store,
        "chat",
        family,
        sum(part.stat().st_size for part in parts_of(path)),
        path.stat().st_mtime,
        quant_of(path.name),
        str(keys.get("general.size_label", "")),
        int(keys.get(f"{family}.context_length", 0)),
    )


def _in_folder(folder: Path, name: str, store: str) -> LocalModel | None:
    config = read_object(folder / "config.json")
    shards = set(read_object(folder / "model.safetensors.index.json").get("weight_map", {}).values())
    weights = [(folder / shard).stat() for shard in shards or ["model.safetensors"]]
    if (use := use_of(folder)) is None:
        return None
    context = config.get("text_config", config).get("max_position_embeddings") or 0
    size_bytes = sum(stat.st_size for stat in weights)
    family = str(config.get("model_type", ""))
    return LocalModel(name, folder, store, use, family, size_bytes, weights[0].st_mtime, trained_context=int(context))


def use_of(folder: Path) -> Use | None:
    """By its small files alone."""
    config = read_object(folder / "config.json")
    model_class = str(next(iter(config.get("architectures") or []), ""))
    stated = read_object(folder / "config_sentence_transformers.json").get("model_type", "SentenceTransformer")
    has_one_score = model_class.endswith("ForSequenceClassification") and len(config.get("id2label", ())) == 1
    if stated == "CrossEncoder" or has_one_score:
        return "reranking"
    if (folder / "modules.json").exists():
        is_whole = all((folder / module).is_dir() for module in module_folders(folder))
        return "embedding" if is_whole and stated == "SentenceTransformer" else None
    tokenizer = read_object(folder / "tokenizer_config.json")
    has_template = "chat_template" in tokenizer or any(folder.glob("chat_template.*"))
    return "chat" if has_template and model_class.endswith(_CHAT_CLASSES) else None


def module_folders(folder: Path) -> list[str]:
    """Of a sentence-transformers model: where its pooling and its other parts are."""
    modules = read_json(folder / "modules.json")
    with contextlib.suppress(TypeError, LookupError, AttributeError):
        return [str(m["path"]) for m in modules if m["path"] and not m["type"].endswith(_MODULES_WITHOUT_FILES)]
    return []
