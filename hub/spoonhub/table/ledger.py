"""The game on the table, kept equal to the journal: commit first, then remember."""

from msgspec.structs import replace

from spoonhub.data import entries
from spoonhub.data.errors import Conflict
from spoonhub.journal.store import Journal, Mark, Saved
from spoonhub.referee.outcomes import Ended
from spoonhub.rules import checks
from spoonhub.rules.game import Game
from spoonhub.table.sheet import Sheet

# Replay and the score sheet grow with a game's log, so even a runaway program must stop somewhere.
MAX_ENTRIES = 20_000


class Ledger:
    """The table's score side: the current score sheet, and the only writer of games."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.reload()

    def reload(self) -> None:
        saved = self.journal.current()
        self.sheet = Sheet.of(saved) if saved else None
        self.version = self.journal.score_version()

    @property
    def current(self) -> Sheet:
        if self.sheet is None:
            raise Conflict("There is no game yet; start one first.", "no_game")
        return self.sheet

    @property
    def game(self) -> Game:
        return self.current.game

    def rule(
        self, verdict: checks.Verdict, scramble: int | None, ended: Ended | None = None
    ) -> None:
        """Score a waiting scramble, or the live round that has `ended` by this, or neither."""
        ruling = checks.ruling(checks.running(self.game), verdict)
        if scramble is not None:
            self.current.check_unscored(scramble)
        self.add(entries.Ruled(ruling, scramble), ended)

    def start(self, started: entries.Started) -> None:
        started = replace(started, replaces=self.sheet.saved.id if self.sheet else None)
        entry_id = self.journal.version() + 1
        sheet = Sheet.of(Saved(0, "", ((entry_id, started),), {}, frozenset()))
        self.journal.append(None, entry_id, started, sheet.summary())
        self.reload()

    def add(self, entry: entries.Entry, ended: Ended | None = None) -> None:
        """A ruling may bring the scramble that it ends, and then both are saved or neither."""
        sheet = self.current
        if len(sheet.saved.log) >= MAX_ENTRIES:
            raise Conflict("This game is too long to add to; start a new one.", "game_too_long")
        with self.journal.transaction():
            if ended and isinstance(entry, entries.Ruled):
                sheet, scramble_id = self._with_scramble(ended)
                entry = replace(entry, scramble=scramble_id)
            sheet = self._with_entry(sheet, entry)
        self.sheet = sheet
        if not isinstance(entry, entries.Noted):
            self.version = sheet.saved.log[-1][0]

    def note(self, aside: entries.Aside) -> None:
        """Keep it for Undo, which with no game on the table has no place."""
        if self.sheet:
            self.add(entries.Noted(aside))

    def stop(self, ended: Ended) -> None:
        """Save the scramble of a round that the scorekeeper stopped."""
        with self.journal.transaction():
            sheet, scramble_id = self._with_scramble(ended)
            sheet = self._with_entry(sheet, entries.Noted(entries.Stopped(scramble_id)))
        self.sheet = sheet

    def shelve(self, *moves: tuple[int, entries.Entry]) -> None:
        """Bring games to the table, hide them or put them back: all of it, or none."""
        with self.journal.transaction():
            for game_id, entry in moves:
                self._with_entry(Sheet.of(self.journal.game(game_id)), entry)
        self.reload()

    def add_scramble(self, ended: Ended) -> int:
        self.sheet, scramble_id = self._with_scramble(ended)
        return scramble_id

    def mark(self, scramble_id: int, mark: Mark) -> None:
        self.current.check_unscored(scramble_id)
        self.journal.mark(scramble_id, mark)
        self.sheet = self.current.with_mark(scramble_id, mark)

    def _with_entry(self, sheet: Sheet, entry: entries.Entry) -> Sheet:
        entry_id = self.journal.version() + 1
        sheet = sheet.with_entry(entry_id, entry)
        self.journal.append(sheet.saved.id, entry_id, entry, sheet.summary())
        return sheet

    def _with_scramble(self, ended: Ended) -> tuple[Sheet, int]:
        sheet = self.current
        scramble_id = self.journal.add_scramble(sheet.saved.id, ended.scramble, ended.recording)
        return sheet.with_scramble(scramble_id, ended.scramble), scramble_id
