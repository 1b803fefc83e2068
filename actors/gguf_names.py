"""What the names of GGUF files say: which quantisation each is, and which belong together."""

import re
from collections.abc import Iterable
from pathlib import Path

from tandem.actors.errors import StartupError

# Those that Tandem's own engine runs. `llm/weights/gguf/architectures.py` has their details, and needs torch.
OWN_ARCHITECTURES = frozenset({"gemma3", "granite", "llama", "mistral3", "phi3", "qwen2", "qwen3", "smollm3"})

_PART = re.compile(r"-(\d{5})-of-(\d{5})\.gguf$")
_QUANT = re.compile(r"(?<![a-z\d])(?:UD-)?(?:[IT]?Q\d(?:_[a-z\d]+)*|B?FP?(?:16|32)|MXFP4\w*)(?![a-z\d])", re.IGNORECASE)
_HUB_NAME = re.compile(r"(?:hf\.co/|huggingface\.co/)?(\w[\w.-]*/[\w.-]+):([\w.-]+)")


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


def by_quant(file_names: Iterable[str]) -> dict[str, str]:
    """Each quantisation's file, or its first part. A vision projector is no model."""
    files: dict[str, str] = {}
    for name in sorted(file_names, key=len):
        quants = _QUANT.findall(name)
        if name.endswith(".gguf") and "mmproj" not in name.lower() and quants:
            files.setdefault(quants[-1].upper(), part_names(name)[0])
    return files
