"""The real table, referee, rules and journal, on the simulated bus and in virtual time."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from spoonhub.config import tablefile
from spoonhub.data import entries
from spoonhub.data.decoding import decode
from spoonhub.data.errors import Conflict
from spoonhub.data.layout import Layout
from spoonhub.data.signals import MS, SECOND
from spoonhub.journal.store import Journal
from spoonhub.rules import checks
from spoonhub.rules.game import Game, Who, find
from spoonhub.sensors import faults
from spoonhub.sensors.simulated import SimBus
from spoonhub.table import views
from spoonhub.table.table import Table

View = dict[str, Any]
STEP_NS = 100 * MS  # the referee goes by stamps, so a coarse step changes no verdict


class SimTable:
    """`table` is the text of a table file. Nothing happens until time passes in `wait`."""

    def __init__(self, table: str | Layout = "", *, seed: int = 0, journal: Journal | None = None):
        layout = tablefile.loads(table, "The table") if isinstance(table, str) else table
        self.now_ns = SECOND
        self.journal = journal or Journal.in_memory()
        self.hub = Table(self.journal, layout, True, lambda: self.now_ns, seed)
        self.bus.random.seed(seed)
        self._seed = seed

    def __enter__(self) -> "SimTable":
        return self

    def __exit__(self, *_: object) -> None:
        self.hub.close()
        self.journal.close()

    @property
    def bus(self) -> SimBus:
        assert self.hub.wiring.bus
        return self.hub.wiring.bus

    def start(
        self, *players: str, mode: str = "letters", dealer: Who | None = None, **rules: Any
    ) -> None:
        self.hub.new_game(players, mode, dealer, rules)

    def wait(self, ms: float) -> None:
        end_ns = self.now_ns + round(ms * MS)
        due_ns = self.hub.pump()
        while self.now_ns < end_ns:
            self.now_ns = min(end_ns, max(due_ns, self.now_ns + STEP_NS))
            due_ns = self.hub.pump()

    def lay(self, *pads: str | int) -> None:
        """Cover just these pads, by default the first that the round needs, and let them settle."""
        game, names = self.hub.ledger.current.game, [pad.name for pad in self.bus.layout.pads]
        covered = [str(pad) for pad in pads] or names[: game.pieces]
        self.put(*covered)
        self.lift(*(name for name in names if name not in covered))
        timing = self.bus.layout.timing
        self.wait(max(timing.settle_ms, timing.wobble_ms + 20))

    def lift(self, *pads: str | int, after_ms: float = 0) -> None:
        self._move("pad", pads, False, after_ms)

    def put(self, *pads: str | int, after_ms: float = 0) -> None:
        self._move("pad", pads, True, after_ms)

    def press(self, *buttons: str | int, after_ms: float = 0, hold_ms: float = 100) -> None:
        self._move("button", buttons, True, after_ms)
        self._move("button", buttons, False, after_ms + hold_ms)

    def _move(self, kind: str, names: Sequence[str | int], on: bool, after_ms: float) -> None:
        for wire in [self.bus.wire(kind, str(name)) for name in names]:
            self.bus.set(wire, on, self.now_ns + round(after_ms * MS))

    def fault(self, kind: str, **details: Any) -> None:
        fault = faults.read({"kind": kind, **details}, "The fault")
        faults.prepare(self.bus, fault)(self.now_ns)

    def switch_off(self, *pads: str | int) -> None:
        for wire in [self.bus.wire("pad", str(pad)) for pad in pads]:
            self.hub.switch_pad(wire.name, False)

    def switch_on(self, *pads: str | int) -> None:
        for wire in [self.bus.wire("pad", str(pad)) for pad in pads]:
            self.hub.switch_pad(wire.name, True)

    def restart(self) -> None:
        """Pull the hub's plug and start it again. The spoons stay where they are; faults end."""
        self.hub.pump()
        before = self.hub.wiring
        lying = [wire for wire in before.layout.wires if self.bus.levels[wire.channel]]
        self.hub.close()
        self.hub = Table(self.journal, before.asked, True, lambda: self.now_ns, self._seed)
        self.bus.random.seed(self._seed)
        for wire in lying:
            self.bus.set(wire, True, self.now_ns)

    def go(self) -> None:
        self.hub.go()

    def stop(self) -> None:
        self.hub.stop()

    def rule(self, scramble: int | UnsetType | None = UNSET, **ruling: Any) -> None:
        self.hub.rule(decode(ruling, checks.Verdict, "The ruling"), scramble)

    def correct(self, round_id: int, **ruling: Any) -> None:
        verdict = decode(ruling, checks.Verdict, "The ruling")
        self.hub.change(lambda s: checks.correction(s.saved.log, s.game, round_id, verdict))

    def undo(self) -> None:
        self.hub.change(lambda sheet: checks.undo(sheet.saved.log))

    def dismiss(self, scramble: int | None = None) -> None:
        self.hub.dismiss(self._or_newest(scramble))

    def overrule(self, scramble: int | None = None) -> None:
        self.hub.overrule(self._or_newest(scramble))

    def _or_newest(self, scramble: int | None) -> int:
        if scramble is not None:
            return scramble
        if (newest := self.scramble) is None:
            raise Conflict("No scramble is waiting; play a round first.", "no_scramble")
        return int(newest["id"])

    def join(self, name: str, seat: int | None = None) -> None:
        self._change(lambda game: checks.join(game, name, seat))

    def leave(self, who: Who) -> None:
        self._change(lambda game: checks.leave(game, who))

    def rename(self, who: Who, name: str) -> None:
        self._change(lambda game: checks.rename(game, who, name))

    def seat(self, *players: Who) -> None:
        self._change(lambda game: checks.seat(game, players))

    def choose_dealer(self, who: Who) -> None:
        self._change(lambda game: checks.dealer(game, who))

    def wrap_up(self) -> None:
        self._change(checks.wrap_up)

    def finish(self) -> None:
        self._change(checks.finish)

    def _change(self, decide: Callable[[Game], entries.Change]) -> None:
        self.hub.change(lambda sheet: decide(sheet.game))

    def resume(self, game_id: int) -> None:
        self.hub.shelve(game_id, entries.Resumed())

    @property
    def state(self) -> View:
        """What `GET /api/state` would answer."""
        self.hub.pump()
        return msgspec.json.decode(self.hub.publisher.latest, type=View)

    @property
    def game(self) -> View:
        game: View = self.state["game"]
        return game

    @property
    def phase(self) -> str:
        return str(self.state["table"]["phase"])

    @property
    def scramble(self) -> View | None:
        """The newest unscored one."""
        return next(reversed(self.state["table"]["unscored"]), None)

    @property
    def rounds(self) -> list[View]:
        rounds = msgspec.json.encode(views.of_rounds(self.hub.ledger.current))
        return msgspec.json.decode(rounds, type=list[View])

    def player(self, who: Who) -> View:
        player_id = find(self.hub.ledger.current.game.players, who).id
        players: list[View] = self.game["players"]
        return next(player for player in players if player["id"] == player_id)
