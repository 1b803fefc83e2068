"""A download's progress as numbers, for whoever has no terminal to draw a bar on."""

import io
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from huggingface_hub.utils.tqdm import tqdm

on_progress: ContextVar[Callable[[int, int], object] | None] = ContextVar("on_progress", default=None)  # done, of all


def progress_options() -> dict[str, Any]:
    """For the hub's `snapshot_download`, one of whose bars counts the bytes of all files."""
    report = on_progress.get()
    if report is None:
        return {}

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self.counts_files_bytes = options.get("name") == "huggingface_hub.snapshot_download"
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            if report and self.counts_files_bytes and self.unit == "B" and self.total:
                report(int(self.n), int(self.total))

    return {"tqdm_class": Bar}
