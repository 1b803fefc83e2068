"""`tandem equivalence`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tandem.ops.options import settings_of


def equivalence(
    decider: Annotated[str | None, Argument(metavar="[NAME[=DIR]|DIR]", help="[default: those of --deciders]")] = None,
    deciders: str | None = None,
    precision: Annotated[str | None, Option(metavar="fp32|bf16|int8")] = None,
) -> None:
    """Hold the served path of a Laya model, batched and sliced, against the plain SDK."""
    from tandem.ops.measure.suites.equivalence import compare_all

    if decider and Path(decider).is_dir():
        decider = f"laya={decider}"
    settings = settings_of(decider_models=decider or deciders, decider_precision=precision)
    if not compare_all(settings):
        raise typer.Exit(1)
