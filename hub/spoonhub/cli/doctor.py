"""`spoons doctor`: runs the checks, and prints what each found."""

import shutil
import sys
import textwrap
from pathlib import Path

import click

from spoonhub.cli import options
from spoonhub.data.diagnoses import Diagnosis
from spoonhub.upkeep import doctor, service

_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}
_MARGIN = 19


@click.command()
@options.table
@options.data
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    help=f"The hub's port. Default: the service's, else {options.DEFAULT_PORT}.",
)
def command(table_file: Path | None, data: Path, port: int | None) -> None:
    """Look for what stops a table working, and say how to fix it."""
    port = port or service.installed_port() or options.DEFAULT_PORT
    failures = 0
    for diagnosis in doctor.examine(data, table_file, port):
        failures += diagnosis.level == "FAIL"
        _show(diagnosis)
    click.echo(f"\nTo fix: {failures}." if failures else "\nNothing to fix.")
    sys.exit(1 if failures else 0)


def _show(diagnosis: Diagnosis) -> None:
    text = diagnosis.text
    if sys.stdout.isatty():
        width = max(shutil.get_terminal_size().columns - _MARGIN, 30)
        lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        text = ("\n" + " " * _MARGIN).join(lines)
    level = click.style(f"{diagnosis.level:<6}", fg=_COLOURS[diagnosis.level], bold=True)
    click.echo(f"{level}{diagnosis.topic:<{_MARGIN - 6}}{text}")
