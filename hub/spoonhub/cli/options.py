"""Options that several commands share."""

from pathlib import Path

import click

from spoonhub.config import datafolder

DEFAULT_PORT = 8052

data = click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    callback=lambda _context, _option, given: datafolder.find(given),
    help="The data folder. Default: SPOONS_DATA, else the service's, else your own.",
)
table = click.option(
    "--table",
    "table_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The table file. Default: table.toml in the data folder.",
)
host = click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets phones in."
)
port = click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True
)
