"""Homes for tests."""

from pathlib import Path

KERNELS = Path(__file__).parents[2] / "build/kernels"


def with_kernels(home):
    """All homes share one build, which takes seconds. Its name changes with its source."""
    KERNELS.mkdir(parents=True, exist_ok=True)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (home / "kernels").exists():
        (home / "kernels").symlink_to(KERNELS)
    return home


def zero_page(home, page):
    """Returns the damaged database's bytes."""
    with (home / "tandem.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    return (home / "tandem.db").read_bytes()
