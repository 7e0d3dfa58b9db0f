import sys
from contextlib import closing
from pathlib import Path

import click

from spoonhub.cli import options
from spoonhub.config.files import write_whole
from spoonhub.data.errors import HubError
from spoonhub.journal.opening import read_journal
from spoonhub.table import export

WRITERS = {"csv": export.as_csv, "json": export.as_json}


@click.command()
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False), required=False)
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(WRITERS)),
    help="Default: by the ending of FILE, or else csv.",
)
@options.data
def command(file: Path | None, kind: str | None, data: Path) -> None:
    """Write every game to FILE, or to standard output."""
    kind = kind or (file.suffix.lower().lstrip(".") if file else "csv")
    if kind not in WRITERS:
        raise HubError(f"{file} names no format; end it in .csv or .json, or give --format.")
    with closing(read_journal(data)) as journal:
        chunks = WRITERS[kind](journal)
        if file:
            write_whole(file, b"".join(chunks))
        else:
            sys.stdout.buffer.writelines(chunks)
