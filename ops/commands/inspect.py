"""`tandem inspect`."""

import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument

from tandem.ops.options import (
    AsJson,
    CacheGib,
    Context,
    Home,
    Precision,
    settings_of,
)


def inspect(
    model: Annotated[str, Argument(help="A hub id, HUB_ID:QUANT, a folder or a GGUF file.")],
    precision: Precision = None,
    context: Context = None,
    cache_gib: CacheGib = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Say how a model would run here and what it needs, without downloading its weights."""
    from tandem.ops.driver.inspection import as_text, inspect_model

    settings = settings_of(precision=precision, context=context, cache_gib=cache_gib, home=home)
    report = inspect_model(model, settings)
    if as_json:
        print(json.dumps(asdict(report)))
    else:
        print(as_text(report))
