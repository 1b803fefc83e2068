"""`tandem node`."""

import typer


def node(context: typer.Context) -> None:
    """Start a node of a cluster: `ray start`, without the part that calls outside addresses."""
    from tandem.actors.cluster import start_node

    start_node(context.args)
