"""A saved round or game as a scenario, with what the hub made of it as the expectations.

It reads only the journal, which a round enters when it ends: so no live round is ever in it.
"""

from contextlib import suppress
from itertools import pairwise

import tomli_w
from msgspec import structs, to_builtins

from spoonhub.config import tablefile
from spoonhub.data import entries
from spoonhub.data.errors import HubError
from spoonhub.data.layout import Layout, Timing, Wire
from spoonhub.data.scrambles import Recording
from spoonhub.data.signals import MS
from spoonhub.journal.store import Journal, Saved
from spoonhub.rules import checks, house
from spoonhub.rules.game import Game, Player
from spoonhub.rules.replay import advance, replay, standing_changes
from spoonhub.sensors.simulated import simulate
from spoonhub.sim import expectations, recorded
from spoonhub.sim.plain import Fields, plain_table
from spoonhub.sim.runner import sensed_layout, usual_setup
from spoonhub.sim.scenario import DOWNLOAD
from spoonhub.table import views
from spoonhub.table.sheet import Sheet

_HOW = f"{DOWNLOAD} a wrong verdict, change what it expects.\n"
_CUT = "# In step {} a pad sent more edges than the hub keeps, so it may replay differently.\n"


def of_scramble(journal: Journal, scramble_id: int) -> str:
    """As the first round of a new game between those who played it."""
    game_id, recording = journal.recording(scramble_id)
    saved = journal.game(game_id)
    now = replay(saved.log)
    line = next((each for each in now.history if each.scramble == scramble_id), None)
    then = replay(saved.log, before=line.id) if line else now
    if then.over:
        then = replay(saved.log[:1])
    players = tuple(Player(each.id, each.name) for each in then.still_in)
    chairs = tuple(each.id for each in players)
    game = Game(then.mode, then.rules, players, then.dealer, then.simulated, chairs)
    file = _ScenarioText(f"Scramble {scramble_id} of game {game_id}", [game], recording.layout)
    step: Fields = {"overrule": True} if (scramble_id, "overruled") in saved.marks else {}
    with suppress(HubError):  # a correction may have left its ruling without a place
        if line and line.applied:
            ruling = views.of_ruling(then, line.applied)
            checks.ruling(game, checks.Verdict(**ruling))
            step["rule"] = ruling
    file.round(game, recording, Sheet(saved, now), scramble_id, step, {})
    return file.text()


def of_game(journal: Journal, game_id: int) -> str:
    saved = journal.game(game_id)
    games = [replay(saved.log[:1])]
    for length in range(2, len(saved.log) + 1):
        games.append(advance(games[-1], saved.log[:length]))
    first = next(iter(saved.scrambles), None)
    layout = Layout() if first is None else journal.recording(first)[1].layout
    file = _ScenarioText(f"Game {game_id}", games, layout)
    rounds = _Rounds(journal, saved, file)
    for at, (before, after) in enumerate(pairwise(games), 1):
        _, entry = saved.log[at]
        if isinstance(entry, entries.Redone):  # the file simply does it again
            _, entry = standing_changes(saved.log[: at + 1])[-1]
        if isinstance(entry, entries.Ruled):
            rounds.ruled(before, entry, _standings(after))
        elif isinstance(entry, entries.Change | entries.Undone):
            file.step(_change(before, entry), _standings(after))
    rounds.rest(games[-1])
    file.step({}, _standings(games[-1]) | {"over": games[-1].over})
    return file.text()


class _ScenarioText:
    """A scenario file, written step by step."""

    def __init__(self, title: str, games: list[Game], layout: Layout) -> None:
        """`games` is the game at each step."""
        game = games[0]
        declared = [len(each.players) for each in games if each.rules.referee == "declared"]
        most_players = max(declared, default=0)
        head: Fields = {
            "title": title,
            "players": [player.name for player in game.players],
            "mode": game.mode.id,
            "dealer": game.name(game.dealer),
        }
        if len(layout.seats) < most_players:
            # It was played at another table, or one that no recording shows.
            tables = plain_table(0, [f"seat {n}" for n in range(1, most_players + 1)])
        else:
            tables = _tables(layout)
        self._layout = sensed_layout(tablefile.from_tables(tables, "The table"))
        self._comments = _HOW
        self._head = head | {"rules": house.as_asked(game)} | ({"table": tables} if tables else {})
        self._steps: list[Fields] = []

    def step(self, keys: Fields, expect: Fields) -> None:
        self._steps.append(keys | {"expect": expect})

    def round(
        self,
        game: Game,
        recording: Recording,
        sheet: Sheet,
        which: int,
        keys: Fields,
        expect: Fields,
    ) -> None:
        tables = _tables(recording.layout)
        layout = sensed_layout(tablefile.from_tables(tables, "The table"))
        usual = structs.asdict(usual_setup(game, layout))
        setup = {k: v for k, v in structs.asdict(recording.setup).items() if v != usual[k]}
        if layout.seats:  # who sat where may have come from the game before
            setup["seats"] = recording.setup.seats
        scramble = sheet.saved.scrambles[which]
        raw = recorded.Recorded(
            list(recording.watched),
            recording.ended_ns / MS,
            [wire.channel for wire in layout.wires if wire.channel not in recording.working],
            setup,
            None if layout == self._layout else tables,
            to_builtins(recorded.lines(recording, layout)),
            restored=sheet.marked(which, "restored"),
            played_out=scramble.partial and scramble.ended == "emptied",
        ).opened(recording.opening)
        if sheet.doubtful(which):
            expect = expect | {"doubtful": True}
        self.step(keys, expectations.of_scramble(scramble) | expect)
        self._steps[-1]["recorded"] = to_builtins(raw)
        if recording.truncated:
            self._comments += _CUT.format(len(self._steps))

    def text(self) -> str:
        return self._comments + tomli_w.dumps(self._head | {"step": self._steps})


class _Rounds:
    """The journal does not say when a scramble ended, so each comes as late as it can."""

    def __init__(self, journal: Journal, saved: Saved, file: _ScenarioText) -> None:
        self._journal, self._saved, self._file = journal, saved, file
        self._sheet = Sheet.of(saved)
        self._numbers = {each: number for number, each in enumerate(saved.scrambles, 1)}
        self._to_come = list(saved.scrambles)
        self._ruled = {e.scramble for _, e in saved.log if isinstance(e, entries.Ruled)}

    def ruled(self, game: Game, entry: entries.Ruled, expect: Fields) -> None:
        ruling = views.of_ruling(game, entry.ruling)
        if entry.scramble in self._to_come:
            while self._to_come[0] != entry.scramble:
                self._next(game, {}, {})
            self._next(game, {"rule": ruling}, expect)
        else:
            scramble = entry.scramble is not None and self._numbers[entry.scramble]
            self._file.step({"rule": ruling | {"scramble": scramble}}, expect)

    def rest(self, game: Game) -> None:
        while self._to_come:
            self._next(game, {}, {})
        for each, mark in sorted(self._saved.marks):
            if mark == "dismissed" and each in self._ruled:
                self._file.step({"dismiss": self._numbers[each]}, {})

    def _next(self, game: Game, keys: Fields, expect: Fields) -> None:
        each, marks = self._to_come.pop(0), self._saved.marks
        if (each, "overruled") in marks:
            keys = {"overrule": True} | keys
        if (each, "dismissed") in marks and each not in self._ruled:
            keys = keys | {"dismiss": True}
        recording = self._journal.recording(each)[1]
        self._file.round(game, recording, self._sheet, each, keys, expect)


def _change(game: Game, entry: entries.Change | entries.Undone) -> Fields:
    match entry:
        case entries.Corrected():
            line = [each.id for each in game.history].index(entry.round) + 1
            return {"correct": {"line": line} | views.of_ruling(game, entry.ruling)}
        case entries.Joined():
            join = {"name": entry.name, "seat": entry.seat}
            return {"join": join if entry.keeps_score else join | {"afresh": True}}
        case entries.Left():
            return {"leave": game.name(entry.player)}
        case entries.Renamed():
            return {"rename": {game.name(entry.player): entry.name}}
        case entries.Seated():
            return {"seats": [game.name(each) for each in entry.order]}
        case entries.DealerChosen():
            return {"dealer": game.name(entry.player)}
        case entries.RefereeChosen():
            return {"referee": entry.referee}
        case entries.WrappedUp():
            return {"wrap_up": True}
        case entries.Finished():
            return {"finish": True}
    return {"undo": True}


def _standings(game: Game) -> Fields:
    facts = expectations.of_game(game)
    scores = game.mode.needs.scores
    if game.over and not game.played:  # a game of format 1 had winners even so
        return {key: facts[key] for key in scores}
    return {key: facts[key] for key in (*scores, "winners" if game.over else "dealer")}


def _tables(layout: Layout) -> Fields:
    """The table file's keys, without ports and calibrations: no replay needs them."""
    tables = {
        "timing": {} if layout.timing == Timing() else structs.asdict(layout.timing),
        "board": [{"name": board.name} for board in layout.boards],
        "pad": [] if layout.pads == simulate(Layout()).pads else list(map(_wire, layout.pads)),
        "button": list(map(_wire, layout.buttons)),
    }
    return {key: value for key, value in tables.items() if value}


def _wire(wire: Wire) -> Fields:
    if wire.address is not None:  # the simulated bus calls every pad a reed
        wire = structs.replace(wire, sensor=wire.chip, empty=None, covered=None)
    return tablefile.keys_of(structs.replace(wire, invert=False))
