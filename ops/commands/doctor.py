"""`tandem doctor`."""

import typer

from tandem.ops.options import Backends, Config, Home, settings_of


def doctor(
    model: str | None = None,
    deciders: str | None = None,
    port: int | None = None,
    home: Home = None,
    backend: Backends = None,
    config: Config = None,
) -> None:
    """Check memory, device, models, backends, browser, port and home."""
    from tandem.ops.upkeep.examination import examine

    settings = settings_of(model=model, decider_models=deciders, port=port, home=home, backend=backend, config=config)
    failed = False
    for finding in examine(settings):
        print(f"{finding.level:<5} {finding.topic:<8} {finding.text}")
        failed |= finding.level == "fail"
    raise typer.Exit(failed)
