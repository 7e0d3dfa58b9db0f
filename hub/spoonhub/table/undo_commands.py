"""The commands behind Undo and Redo, which cover everything that the scorekeeper does."""

from contextlib import suppress

from msgspec import Struct

from spoonhub.data import entries
from spoonhub.data.entries import Aside, Noted
from spoonhub.data.errors import Conflict, NotFound
from spoonhub.table import steps
from spoonhub.table.commands import Parts


class TakeBack(Struct):
    """Undo the last thing that was done. With an `id`, only if that is the one."""

    id: int | None = None

    def run(self, parts: Parts) -> None:
        ledger = parts.ledger
        here = ledger.current.saved
        if not (done := steps.of(here.log).done):
            raise Conflict("Nothing has been done in this game; play on.", "nothing_to_undo")
        deed = _expected(done[-1], self.id).deed
        if isinstance(deed, entries.Started):
            assert deed.replaces is not None
            ledger.shelve(
                (here.id, entries.Removed()),
                (deed.replaces, entries.Resumed()),
                (deed.replaces, Noted(entries.CameBack(here.id), "undone")),
            )
        elif isinstance(deed, Aside):
            _switch(parts, deed, as_it_was=True)
            ledger.add(Noted(deed, "undone"))
        else:
            ledger.add(entries.Undone())


class Redo(Struct):
    """Do again what was last undone. With an `id`, only if that is the one."""

    id: int | None = None

    def run(self, parts: Parts) -> None:
        ledger = parts.ledger
        here = ledger.current.saved
        if not (undone := steps.of(here.log).undone):
            raise Conflict("Nothing has just been undone; play on.", "nothing_to_redo")
        deed = _expected(undone[-1], self.id).deed
        if isinstance(deed, entries.CameBack):
            ledger.shelve((here.id, Noted(deed, "redone")), (deed.game, entries.Resumed()))
        elif isinstance(deed, Aside):
            _switch(parts, deed, as_it_was=False)
            ledger.add(Noted(deed, "redone"))
        else:
            ledger.add(entries.Redone())
        if isinstance(deed, entries.Ruled | entries.Dismissed) and deed.scramble is not None:
            parts.sensing.settled(deed.scramble)


def _expected(step: steps.UndoStep, step_id: int | None) -> steps.UndoStep:
    if step_id not in (None, step.id):
        raise Conflict(
            "Something else was done just before that tap; check it, then tap again.", "stale_step"
        )
    return step


def _switch(parts: Parts, aside: Aside, as_it_was: bool) -> None:
    # Set-up may have changed the pads since, and that must not bar the way to earlier steps.
    with suppress(NotFound, Conflict):
        if isinstance(aside, entries.Switched):
            parts.sensing.switch(aside.kind, aside.name, aside.on != as_it_was)
        elif isinstance(aside, entries.SpoonsShown):
            parts.sensing.use_on_screen_spoons(aside.on != as_it_was)
