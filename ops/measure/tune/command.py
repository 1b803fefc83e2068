"""`tandem tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tandem.actors.settings import Settings
from tandem.ops.options import Home, Url

GUARDS = "guards"


def tune(
    names: Annotated[
        list[str] | None,
        Argument(help="Packages, or `guards`. [default: each package with an eval set, and the guards]"),
    ] = None,
    minutes: Annotated[float, Option(min=0, help="No request begins after this time.")] = 60,
    run_code: Annotated[bool, Option("--run-code", help="Allow checks that run the model's code.")] = False,
    concurrency: Annotated[int, Option(min=1, max=64)] = 6,
    cases: Annotated[Path | None, Option(help="An eval set, for one package.")] = None,
    url: Url = None,
    home: Home = None,
) -> None:
    """Measure what helps this server's model, and file what would help more as proposals."""
    from tandem.ops.measure.evals.command import resumable
    from tandem.ops.measure.tune.budget import BudgetedClient, OutOfTimeError
    from tandem.ops.measure.tune.tuning import Tuning

    client = BudgetedClient(url, home, 60 * minutes)
    tuning = Tuning(client, home or Settings().home, concurrency, run_code)
    packages = [name for name in names or () if name != GUARDS]
    try:
        with resumable():
            tuning.tune_packages(tuning.sets_of(packages, cases) if names else tuning.all_sets())
            if not names or GUARDS in names:
                tuning.tune_guards()
    except OutOfTimeError as error:
        print(error.message)
    print(f"Proposals filed: {tuning.filed}. No text or guard changes until you apply one on the dashboard.")
    print("With --guidance auto or lean, notes follow the verdicts above, as they follow those of `tandem eval`.")
