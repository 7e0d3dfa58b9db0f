"""What is amiss at the table, each with its fix."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from spoonhub.data.layout import Layout
from spoonhub.data.phrases import counted, listed
from spoonhub.referee.outcomes import Status
from spoonhub.rules.game import Game

MOST_SUSPECTS = 2  # pads that each get a notice; more of them share one


class Notice(Struct, frozen=True, omit_defaults=True):
    """Something amiss, shown on every screen, with the pad or button that can be switched."""

    code: str
    text: str
    pad: str | None = None
    button: str | None = None


def of_pads(
    game: Game | None, status: Status, layout: Layout, problems: Iterable[str]
) -> Iterator[Notice]:
    for problem in dict.fromkeys(problems):
        yield Notice("sensor_lost", problem)
    yield from _faulty(status)
    if game and status.miscount and not status.stuck:
        yield from _miscounted(game, status)
    for wire in layout.wires:
        if wire.channel in status.off:
            text = f"{wire.kind.title()} {wire.name} is switched off."
            yield Notice(f"{wire.kind}_off", text, **{wire.kind: wire.name})
    if game and not game.over and 0 < len(status.working) < (needed := game.pieces):
        yield Notice(
            "few_pads",
            f"{game.mode.title({})} for {len(game.still_in)} needs {counted(needed, 'pad')}; "
            f"you have {len(status.working)}. Play on, and score each round when it is over.",
        )


def _faulty(status: Status) -> Iterator[Notice]:
    for pad in status.sight.flickering_pads:
        yield Notice("chattering", f"Pad {pad} keeps flickering; clean it, or switch it off.", pad)
    for pad in status.stuck:
        text = (
            f"Pad {pad} has not felt its spoon leave; if it is empty, it is stuck: switch it off."
        )
        yield Notice("stuck", text, pad)
    for button in status.sight.flickering_buttons:
        text = f"Button {button} keeps flickering; leave it alone, or switch it off."
        yield Notice("button_chattering", text, button=button)
    for button in status.sight.held_buttons:
        text = f"Button {button} is held down; let go of it, or switch it off."
        yield Notice("button_held", text, button=button)


def _miscounted(game: Game, status: Status) -> Iterator[Notice]:
    """The hub cannot know which pad is wrong, if any, so it names those that may be."""
    covered = status.sight.covered or ()
    if status.miscount > 0:
        suspects = status.sight.unmoved if len(status.sight.unmoved) >= status.miscount else covered
        trouble = "feels a spoon; if it is empty"
        many = f"Pads {listed(covered)} felt a spoon, and the round needs only {game.pieces}. "
        many += "If one of them is empty, it is stuck: switch it off."
    else:
        suspects = tuple(pad for pad in status.working if pad not in covered)
        trouble = "feels no spoon; if one lies on it"
        many = f"The pads felt only {counted(len(covered), 'spoon')}. "
        many += "If another lies on a pad, that pad is stuck: switch it off."
    if len(suspects) > MOST_SUSPECTS:
        yield Notice("miscount", many)
        return
    for pad in suspects:
        yield Notice("stuck", f"Pad {pad} {trouble}, it is stuck: switch it off.", pad)
