"""The built-in text, and the refusal of a model whose perplexity on it shows that it would talk nonsense."""

import contextlib
from importlib.resources import files
from pathlib import Path

from tandem.actors.errors import StartupError
from tandem.actors.settings import Settings

MIN_CHECKED_PARAMETERS = 50_000_000  # a smaller model is a toy, and is not expected to make sense
# The text is scored as the answer to this, since some chat models find any text outside a chat very unlikely.
REQUEST = "Write a few sentences about a small town."


def built_in_text() -> str:
    """Prose, code and arithmetic written for Tandem's checks, so no model has memorised it."""
    return (files("tandem.actors") / "quality_text.txt").read_text(encoding="utf-8")


def expected_answer() -> str:
    return ". ".join(built_in_text().split(". ")[:2]) + "."


def recorded_perplexity(file: Path) -> float | None:
    with contextlib.suppress(OSError, ValueError):
        return float(file.read_text())
    return None


def record_perplexity(file: Path, perplexity: float) -> float:
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(repr(perplexity))
    return perplexity


def require_sense(name: str, perplexity: float, settings: Settings) -> None:
    if settings.max_perplexity and not perplexity <= settings.max_perplexity:  # it may be no number
        raise StartupError(
            f"{name} would talk nonsense here: its perplexity on plain English is {perplexity:.4g}, and not under "
            f"{settings.max_perplexity:g}. Download it again, try another --engine, or set TANDEM_MAX_PERPLEXITY=0."
        )
