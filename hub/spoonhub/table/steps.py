"""What the scorekeeper has done in a game, in the order in which Undo and Redo walk through it."""

from typing import NamedTuple

from msgspec import Struct

from spoonhub.data import entries
from spoonhub.data.entries import Aside, Change, Log, Noted, Started
from spoonhub.table import words
from spoonhub.table.sheet import Sheet


class UndoStep(NamedTuple):
    """One thing that was done, with the id of the entry that first recorded it."""

    id: int
    deed: Started | Change | Aside


class UndoSteps(NamedTuple):
    """The steps that stand, and those that can be redone. In each, the next is the last."""

    done: list[UndoStep]
    undone: list[UndoStep]


class StepView(Struct, frozen=True):
    """What Undo or Redo would do."""

    id: int
    label: str  # fits a button, so it holds no name
    text: str
    scramble: int | None  # the one that it is about


def of(log: Log) -> UndoSteps:
    done: list[UndoStep] = []
    undone: list[UndoStep] = []
    for entry_id, entry in log:
        match entry:
            case Started(replaces=int()):
                done.append(UndoStep(entry_id, entry))
            case entries.Undone():  # a program's undo passes over whatever is not the score
                last = next(n for n in reversed(range(len(done))) if _is_change(done[n]))
                undone.append(done.pop(last))
            # The step of a new game stays with that game; the one before it holds only the way on.
            case Noted(entries.CameBack(), "undone"):
                undone.append(UndoStep(entry_id, entry.aside))
            case Noted(entries.CameBack(), "redone"):
                undone.pop()
            case Noted(way="undone"):
                undone.append(done.pop())
            case entries.Redone() | Noted(way="redone"):
                done.append(undone.pop())
            case Noted():
                done.append(UndoStep(entry_id, entry.aside))
                undone.clear()
            case _ if isinstance(entry, Change):
                done.append(UndoStep(entry_id, entry))
                undone.clear()
    return UndoSteps(done, undone)


def _is_change(step: UndoStep) -> bool:
    return isinstance(step.deed, Change)


def views(sheet: Sheet) -> tuple[StepView | None, StepView | None]:
    """What Undo would take back, and what Redo would do again."""
    done, undone = of(sheet.saved.log)
    back = _view(sheet, done[-1]) if done else None
    if not undone:
        return back, None
    redone = sheet.with_entry(0, entries.Redone()) if _is_change(undone[-1]) else sheet
    return back, _view(redone, undone[-1])


def _view(sheet: Sheet, step: UndoStep) -> StepView:
    """`sheet` is as the step left it."""
    return StepView(step.id, *_words(sheet, step.deed), getattr(step.deed, "scramble", None))


_LABELS = {
    entries.Joined: "joining",
    entries.Left: "leaving",
    entries.Renamed: "new name",
    entries.Seated: "seats",
    entries.DealerChosen: "dealer",
    entries.RefereeChosen: "referee",
    entries.WrappedUp: "Wrap up",
    entries.Finished: "Finish",
}


def _words(sheet: Sheet, deed: Started | Change | Aside) -> tuple[str, str]:
    game = sheet.game
    match deed:
        case entries.Ruled():
            line = game.history[-1]
            label = "void round" if line.ruling.void else f"round {line.number}"
            return label, f"round {line.number}, “{words.story(game, line)}”"
        case entries.Corrected():
            number = next(line.number for line in game.history if line.id == deed.round)
            return "correction", f"the correction of round {number}."
        case Started() | entries.CameBack():
            return "new game", "the new game."
        case entries.Dismissed():
            return "Dismiss", "dismissing the round."
        case entries.Overruled():
            return "No foul", "saying that it was no foul."
        case entries.Stopped():
            return "Stop", "stopping the round."
        case entries.Switched(kind, name, on):
            return "switch", f"switching {kind} {name} {'on' if on else 'off'}."
        case entries.SpoonsShown(on):
            return "spoons", f"{'bringing out' if on else 'putting away'} the on-screen spoons."
    return _LABELS[type(deed)], f"{words.change(game, deed)}."
