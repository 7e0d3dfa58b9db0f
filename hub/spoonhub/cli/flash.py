import click

from spoonhub.upkeep import flashing


@click.command()
@click.option("--port", metavar="PORT", help="Such as /dev/ttyUSB0 or COM3. Default: the only one.")
@click.option(
    "--board",
    type=click.Choice(list(flashing.MODELS), case_sensitive=False),
    help="Needed for a board that does not say what it is, such as a new Nano.",
)
@click.option("--sketch", is_flag=True, help="Only print where the sketch is, for the Arduino IDE.")
def command(port: str | None, board: str | None, sketch: bool) -> None:
    """Put Spoonhub's sketch on an Arduino, in place of the one it has."""
    if sketch:
        click.echo(flashing.sketch_folder() / "spoonhub.ino")
        return
    flashing.check_tools()
    port = port or flashing.only_port()
    flashing.check_free(port)
    found = flashing.flash(port, board or flashing.model_at(port), click.echo)
    click.echo(f'Done. The board on {port} answers with id = "{found.id}".')
    click.echo(f"Pads and buttons can go on pins {', '.join(map(str, found.pins))}.")
