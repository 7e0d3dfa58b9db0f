"""`spoons serve`: the hub, until it is stopped."""

from pathlib import Path

import click

from spoonhub.cli import options
from spoonhub.cli.assembly import running_hub, until_stopped
from spoonhub.cli.welcome import welcome


@click.command()
@options.table
@click.option("--sim", is_flag=True, help="Simulate the pads.")
@click.option(
    "--start-anyway", is_flag=True, help="If the table file is bad, say so and start with no pads."
)
@options.data
@options.host
@options.port
def command(
    table_file: Path | None, sim: bool, start_anyway: bool, data: Path, host: str, port: int
) -> None:
    """Run the hub and its dashboard."""
    with (
        until_stopped() as stopping,
        running_hub(
            data, table_file, simulated=sim, start_anyway=start_anyway, host=host, port=port
        ) as hub,
    ):
        welcome(host, hub.port, hub.access.keys, data)
        while not stopping.wait(1):  # Windows delivers Ctrl-C only between waits
            pass
