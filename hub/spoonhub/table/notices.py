"""What is amiss at the table, each with its fix."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from spoonhub.data.phrases import counted
from spoonhub.referee.outcomes import Status
from spoonhub.rules.game import Game


class Notice(Struct, frozen=True, omit_defaults=True):
    code: str
    text: str
    pad: str | None = None


def of_pads(
    game: Game | None, status: Status, off: Collection[str], problems: Iterable[str]
) -> list[Notice]:
    notices = [Notice("sensor_lost", problem) for problem in dict.fromkeys(problems)]
    notices += [
        Notice("chattering", f"Pad {pad} keeps flickering; clean it, or switch it off.", pad)
        for pad in status.chattering
    ]
    notices += [
        Notice(
            "stuck",
            f"Pad {pad} has not felt its spoon leave; if it is empty, it is stuck: switch it off.",
            pad,
        )
        for pad in status.stuck
    ]
    if pad := status.never_covered:
        text = f"Pad {pad} feels no spoon; if one lies on it, it is stuck: switch it off."
        notices.append(Notice("stuck", text, pad))
    notices += [Notice("pad_off", f"Pad {pad} is switched off.", pad) for pad in off]
    if game and not game.over and 0 < status.working < (needed := game.pieces):
        notices.append(
            Notice(
                "few_pads",
                f"{game.mode.id.title()} for {len(game.still_in)} needs {counted(needed, 'pad')}; "
                f"you have {status.working}. Play on, and score each round when it is over.",
            )
        )
    return notices
