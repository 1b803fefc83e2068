"""Lets the tests' homes share one build of the kernels, which takes seconds. Its name changes with its source."""

from pathlib import Path

KERNELS = Path(__file__).parents[2] / "build/kernels"


def with_kernels(home):
    KERNELS.mkdir(parents=True, exist_ok=True)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (home / "kernels").exists():
        (home / "kernels").symlink_to(KERNELS)
    return home
