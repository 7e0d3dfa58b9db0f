"""From a game's log, with its undos and corrections, to the game."""

from msgspec.structs import replace

from spoonhub.data import entries
from spoonhub.data.entries import ButtonsKept, Change, Corrected, Log, Move, Ruled, Started
from spoonhub.rules import play
from spoonhub.rules.game import Game


def standing_changes(log: Log) -> list[tuple[int, Change]]:
    """The changes that have not been undone, oldest first."""
    changes: list[tuple[int, Change]] = []
    undone: list[tuple[int, Change]] = []
    for entry_id, entry in log:
        if isinstance(entry, entries.Undone):
            undone.append(changes.pop())
        elif isinstance(entry, entries.Redone):
            changes.append(undone.pop())
        elif isinstance(entry, Change):
            changes.append((entry_id, entry))
    return changes


def replay(log: Log, before: int | None = None) -> Game:
    """The game as corrected, up to the entry `before` if one is given."""
    started = log[0][1]
    assert isinstance(started, Started)
    changes = standing_changes(log)
    corrected = {each.round: each.ruling for _, each in changes if isinstance(each, Corrected)}
    game = play.begin(started)
    kept = [(each, entry) for each, entry in log if isinstance(entry, ButtonsKept)]  # never undone
    lines: list[tuple[int, Change | ButtonsKept]] = [*changes, *kept]
    for entry_id, change in sorted(lines, key=lambda line: line[0]):
        if entry_id == before:
            break
        if isinstance(change, Ruled) and entry_id in corrected:
            change = replace(change, ruling=corrected[entry_id])
        if isinstance(change, ButtonsKept):
            game = game.with_buttons(change.buttons)
        elif not isinstance(change, Corrected):
            game = play.apply(game, entry_id, change)
    return game


def advance(game: Game | None, log: Log) -> Game:
    """The game after the log's last entry, given the game before it."""
    entry_id, entry = log[-1]
    if game and isinstance(entry, entries.Noted):
        return game
    return play.apply(game, entry_id, entry) if game and isinstance(entry, Move) else replay(log)
