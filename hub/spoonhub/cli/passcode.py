"""`spoons passcode`: shows the passcode, or makes a new one."""

import sys
from pathlib import Path

import click

from spoonhub.cli import options
from spoonhub.cli.welcome import show_link
from spoonhub.config import addresses, keys
from spoonhub.data.errors import HubError
from spoonhub.journal.opening import JOURNAL_FILE


@click.command()
@click.option("--reset", is_flag=True, help="Make a new passcode, and unpair every browser.")
@options.data
@options.port
def command(reset: bool, data: Path, port: int) -> None:
    """Show the scorekeeper's passcode."""
    if not data.is_dir():
        raise HubError(f"No hub has used {data}; start the hub first, or check --data.")
    current = keys.reset(data) if reset else keys.load(data)
    click.echo(f"Passcode: {current.passcode}")
    if not (data / JOURNAL_FILE).exists():
        click.echo(
            f"No hub has used {data} yet, so this is not the passcode of one that is running; "
            "check --data, or use sudo for the Pi's service.",
            err=True,
        )
    elif reset:
        click.echo("Every browser is unpaired, and any printed card is out of date.")
    if sys.stdout.isatty():
        click.echo("On a hub that lets phones in, this link pairs a phone without it:")
        show_link(addresses.pair_link(addresses.lan_urls(port)[0], current.token), with_code=True)
