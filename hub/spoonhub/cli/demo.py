"""`spoons demo`: bots play a game on the dashboard."""

import random
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from spoonhub.cli import options
from spoonhub.cli.assembly import running_hub, until_stopped
from spoonhub.cli.welcome import own_url
from spoonhub.config import tablefile
from spoonhub.data.layout import GO
from spoonhub.rules import house, modes
from spoonhub.sim import story
from spoonhub.sim.bots import Bots
from spoonhub.sim.plain import plain_table
from spoonhub.sim.table import SimTable
from spoonhub.table.pad_commands import Rewire

NAMES = "Ann Bo Cy Di Eli Fay Gus Hal Ida Jo Kit Lu Mo Ned Oz Pia Quin Ro Sy Tam"
FRAME_S = 0.1


class _Stopped(Exception):
    pass


class _Paced(SimTable):
    """Still in virtual time, only held back to the wall clock: so speed changes no stamp."""

    def __init__(self, speed: float, stopping: threading.Event) -> None:
        super().__init__()
        self._speed, self._stopping = speed, stopping

    def wait(self, ms: float) -> None:
        end_ns = self.now_ns + round(ms * 1e6)
        while self.now_ns < end_ns:
            began_s = time.monotonic()
            frame_ms = min((end_ns - self.now_ns) / 1e6, FRAME_S * self._speed * 1000)
            super().wait(frame_ms)
            if self._stopping.wait(frame_ms / self._speed / 1000 - (time.monotonic() - began_s)):
                raise _Stopped


@click.command()
@click.option("--players", type=int, default=4, show_default=True, help="How many bots play.")
@click.option("--mode", type=click.Choice(list(modes.MODES), False), default="letters")
@click.option("--referee", type=click.Choice(house.REFEREES, False), default="relaxed")
@click.option("--seed", type=int, help="The same seed gives the same game. Default: a new one.")
@click.option("--speed", type=float, default=2, show_default=True, help="1 is as people play.")
@click.option("--exit", "exits", is_flag=True, help="Stop when the game is over.")
@options.host
@options.port
def command(
    players: int,
    mode: str,
    referee: str,
    seed: int | None,
    speed: float,
    exits: bool,
    host: str,
    port: int,
) -> None:
    """Watch bots play on the dashboard. Your own games are not touched."""
    house.check_count(modes.find(mode), players)
    if not 0.1 <= speed <= 100_000:
        raise click.BadParameter("use 0.1 to 100000.", param_hint="--speed")
    seed = random.randrange(10_000) if seed is None else seed
    names = NAMES.split()[:players]
    with (
        until_stopped() as stopping,
        tempfile.TemporaryDirectory(prefix="spoons-demo-") as folder,
        _Paced(speed, stopping) as table,
        running_hub(Path(folder), host=host, port=port, clock=lambda: table.now_ns) as hub,
        suppress(_Stopped),
    ):
        table.hub = hub.table
        wiring = plain_table(players, [GO, *names] if referee == "declared" else [])
        table.hub.do(Rewire(tablefile.from_tables(wiring, "The demo"), simulation=True))
        table.start(*names, mode=mode, dealer=random.Random(seed).choice(names), referee=referee)
        click.echo(f"Watch the bots at {own_url(host, hub.port)}")
        click.echo(f"This is game --seed {seed}. Ctrl-C stops it.")
        for line in _game(table, seed):
            click.echo(line)
        while not exits and not stopping.wait(1):
            pass


def _game(table: SimTable, seed: int) -> Iterator[str]:
    table.fault("bounce")
    bots = Bots(table, seed)
    while not (before := table.hub.sheet).game.over:
        truth = bots.play_round()
        yield f"\n{truth.four} had {' '.join(truth.hand)}." if truth.four else "\nNobody had four."
        yield from story.since(before, table.hub.sheet)
    yield f"\n{story.standings(table.hub.sheet.game)}"
