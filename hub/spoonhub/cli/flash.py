"""`spoons flash`: puts the sketch on a board."""

import click

from spoonhub.upkeep import flashing


@click.command()
@click.option("--port", metavar="PORT", help="Such as /dev/ttyUSB0 or COM3. Default: the only one.")
@click.option(
    "--board",
    type=click.Choice(list(flashing.TARGETS), case_sensitive=False),
    help="Needed for a board that does not say what it is, such as a new Nano or Pico.",
)
@click.option("--sketch", is_flag=True, help="Only print where the sketch is, for the Arduino IDE.")
def command(port: str | None, board: str | None, sketch: bool) -> None:
    """Put Spoonhub's sketch on an Arduino, Pico or ESP32, in place of the one it has."""
    if sketch:
        click.echo(flashing.sketch_folder() / "spoonhub.ino")
        return
    flashing.check_tools(board)
    port = port or flashing.only_port(board)
    flashing.check_free(port)
    if not board:
        board = flashing.model_at(port)
        flashing.check_tools(board)
    found = flashing.flash(port, board, click.echo)
    click.echo(f'Done. The board on {found.port} answers with id = "{found.id}".')
    click.echo(f"Pads and buttons can go on pins {', '.join(map(str, found.pins))}.")
