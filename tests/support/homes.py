"""Homes for tests."""

from pathlib import Path

BUILD = Path(__file__).parents[2] / "build"
KERNELS = BUILD / "kernels"


def with_kernels(home):
    """All homes share the kernels and the embedded examples, which take long to make, and are named by their source."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in ("kernels", "cache"):
        (BUILD / name).mkdir(parents=True, exist_ok=True)
        if not (home / name).exists():
            (home / name).symlink_to(BUILD / name)
    return home


def zero_page(home, page):
    """Returns the damaged database's bytes."""
    with (home / "tandem.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    return (home / "tandem.db").read_bytes()
