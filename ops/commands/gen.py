"""`tandem gen`."""

from typing import Annotated

from typer import Option

from tandem.ops.options import Folder


def gen(
    folder: Folder,
    check: Annotated[bool, Option("--check", help="Write nothing; fail if it is stale.")] = False,
) -> None:
    """Write the workforce's registry of the blocks that may run."""
    from tandem.ops.driver.workforce import generate

    print(generate(folder, check=check))
