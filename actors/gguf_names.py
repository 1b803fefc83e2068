"""What the names of GGUF files say: which quantisation each is, and which belong together."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tandem.actors.errors import StartupError

# Those that Tandem's own engine runs. `llm/weights/gguf/architectures.py` has their details, and needs torch.
_DENSE = {"gemma3", "granite", "llama", "mistral3", "phi3", "qwen2", "qwen3", "qwen35", "smollm3"}
_SPARSE = {"gemma4", "gpt-oss", "qwen35moe", "qwen3moe"}  # these may have experts
OWN_ARCHITECTURES = frozenset(_DENSE | _SPARSE)

_PART = re.compile(r"-(\d{5})-of-(\d{5})\.gguf$")
_QUANT = re.compile(
    r"(?<![a-z\d])(?:UD-)?(?:[IT]?Q\d(?:_[a-z\d]+)*|B?FP?(?:16|32)|(?:MX|NV)FP4\w*)(?![a-z\d])", re.IGNORECASE
)
# A name with `MTP` further in is a whole model that has its drafter inside.
_DRAFTER = re.compile(r"(?:^|/)mtp[-_./]|(?<![a-z\d])(?:eagle3|dflash|dspark)(?![a-z\d])", re.IGNORECASE)
_HUB_NAME = re.compile(r"(?:hf\.co/|huggingface\.co/)?(\w[\w.-]*/[\w.-]+):([\w.-]+)")


def is_own_architecture(keys: Mapping[str, Any]) -> bool:
    """By a file's keys."""
    name = keys.get("general.architecture")
    return name in (*_SPARSE, "gptoss") or (name in _DENSE and not keys.get(f"{name}.expert_count"))


def foreign_architecture(name: str, architecture: object) -> StartupError:
    return StartupError(
        f"{name} is a GGUF file of the architecture {str(architecture)[:40]!r}, and Tandem's own engine reads only "
        f"{', '.join(sorted(OWN_ARCHITECTURES))}; install llama-server, which Tandem then has run it."
    )


def repository_and_quant(name: str) -> tuple[str, str] | None:
    """Of `HUB_ID:QUANT`."""
    found = _HUB_NAME.fullmatch(name)
    return (found[1], found[2]) if found else None


def part_names(name: str) -> list[str]:
    """All parts of a split file, from the name of any one."""
    found = _PART.search(name)
    if found is None:
        return [name]
    count = int(found[2])
    return [f"{name[: found.start()]}-{number:05}-of-{count:05}.gguf" for number in range(1, count + 1)] or [name]


def parts_of(file: Path) -> list[Path]:
    parts = [file.with_name(name) for name in part_names(file.name)]
    for part in parts:
        if not part.is_file():
            raise StartupError(f"{part} is missing; all {len(parts)} parts must be in one folder.")
    return parts


def _is_projector(name: str) -> bool:
    return "mmproj" in name.lower()


def _is_importance_matrix(name: str) -> bool:
    """A model that was quantised with one may say so too, beside its quantisation."""
    file = name.rpartition("/")[2].lower()
    return file.startswith("imatrix") or ("imatrix" in file and "Q" not in quant_of(file))


def _is_a_model(name: str) -> bool:
    return name.endswith(".gguf") and not (_is_projector(name) or _DRAFTER.search(name) or _is_importance_matrix(name))


def stem_of(name: str) -> str:
    return _PART.sub("", name).removesuffix(".gguf")


def quant_of(name: str) -> str:
    return str(next(reversed(_QUANT.findall(name)), "")).upper()


def models_among(file_names: Iterable[str]) -> list[str]:
    """Each model's file, or its first part. Projectors, drafters and importance matrices are no models."""
    names = filter(_is_a_model, file_names)
    return list(dict.fromkeys(part_names(name)[0] for name in names))


def by_quant(file_names: Iterable[str]) -> dict[str, str]:
    files: dict[str, str] = {}
    for name in models_among(sorted(file_names, key=len)):
        if quant := quant_of(name):
            files.setdefault(quant, name)
    return files


def only_model_in(folder: Path) -> Path | None:
    """The GGUF file of a folder that has just one model."""
    names = models_among(file.name for file in folder.glob("*.gguf"))
    return folder / names[0] if len(names) == 1 and not any(folder.glob("*.safetensors")) else None


def _base_name(name: str) -> str:
    """What a model's quantisations and its projectors have in common."""
    stem = stem_of(name.rpartition("/")[2]).lower()
    return re.sub(r"mmproj|model|[\W_]", "", _QUANT.sub("", stem))


def projector_among(file_names: Iterable[str], model: str) -> str | None:
    """One that bears the model's name, or one that bears none where there is only this model. 16 bits are preferred."""
    names = sorted(name for name in file_names if name.endswith(".gguf"))
    is_alone = {_base_name(name) for name in models_among(names)} <= {_base_name(model)}
    wanted = {_base_name(model), ""} if is_alone else {_base_name(model)}
    fitting = [name for name in names if _is_projector(name) and _base_name(name) in wanted]
    return min(fitting, key=lambda name: "16" not in quant_of(name), default=None)
