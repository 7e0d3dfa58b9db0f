"""What a correction would do beyond its own round, so that the scorekeeper is warned first."""

from spoonhub.data.phrases import listed
from spoonhub.rules import checks
from spoonhub.rules.game import Game
from spoonhub.table import words
from spoonhub.table.sheet import Sheet


def warning(sheet: Sheet, round_id: int, verdict: checks.Verdict) -> str | None:
    entry = checks.correction(sheet.saved.log, sheet.game, round_id, verdict)
    before, after = sheet.game, sheet.with_entry(0, entry).game
    told = []
    if (both := entry.ruling.four) is not None and both == entry.ruling.spoonless:
        told.append(f"{before.name(both)} would have had four of a kind, and yet no spoon.")
    lines = zip(before.history, after.history, strict=True)
    lost = list(
        dict.fromkeys(str(was.number) for was, now in lines if was.applied and not now.applied)
    )
    if lost:
        rounds = "Round" if len(lost) == 1 else "Rounds"
        told.append(f"{rounds} {listed(lost)} would no longer count.")
    if before.over and not after.over:
        told.append(
            "The game would be open again, with no winner. "
            "It leaves the hall of fame until it is finished."
        )
    elif _winners(before) != _winners(after):
        result = "The result would change" if before.over else "The game would be over"
        told.append(f"{result}. {words.who_won(after)}")
    return " ".join(told) or None


def _winners(game: Game) -> list[int]:
    return [player.id for player in game.winners]
