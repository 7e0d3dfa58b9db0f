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
        self.version = self.journal.version()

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
        sheet = Sheet.of(Saved(0, "", ((self.version + 1, started),), {}, frozenset()))
        self.journal.append(None, self.version + 1, started, sheet.summary())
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
        self.sheet, self.version = sheet, self.version + 1

    def shelve(
        self, game_id: int, entry: entries.Resumed | entries.Removed | entries.Restored
    ) -> None:
        """Bring any game to the table, hide it, or put it back."""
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
        sheet = sheet.with_entry(self.version + 1, entry)
        self.journal.append(sheet.saved.id, self.version + 1, entry, sheet.summary())
        return sheet

    def _with_scramble(self, ended: Ended) -> tuple[Sheet, int]:
        sheet = self.current
        scramble_id = self.journal.add_scramble(sheet.saved.id, ended.scramble, ended.recording)
        return sheet.with_scramble(scramble_id, ended.scramble), scramble_id
