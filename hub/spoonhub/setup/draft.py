"""The changes that set-up has made and not yet saved."""

from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from spoonhub.data.layout import Board, Layout, Wire


class Draft(Struct):
    """Unsaved changes. Kept apart from the file, they also fit one that was edited meanwhile."""

    wires: dict[str, Wire | None] = {}  # by channel; None removes it
    boards: dict[str, Board] = {}  # by name
    removed: dict[str, Wire] = {}  # by channel, for as long as it can be put back
    learnt: set[str] = set()  # the channels that were seen to work

    def listed(self, layout: Layout) -> list[Wire]:
        """Every pad, then every button, with the removed ones still in their places."""
        merged = {wire.channel: wire for wire in layout.wires} | self.wires | self.removed
        return sorted(filter(None, merged.values()), key=lambda wire: wire.kind != "pad")

    def over(self, layout: Layout) -> Layout:
        wires = [wire for wire in self.listed(layout) if wire.channel not in self.removed]
        new = {wire.board for wire in wires} - {board.name for board in layout.boards}
        return replace(
            layout,
            boards=(*layout.boards, *(board for name, board in self.boards.items() if name in new)),
            pads=tuple(wire for wire in wires if wire.kind == "pad"),
            buttons=tuple(wire for wire in wires if wire.kind == "button"),
        )


def free_name(prefix: str, wires: tuple[Wire, ...]) -> str:
    used = {wire.name.casefold() for wire in wires}
    names = (f"{prefix}{n}" for n in count(1))
    return next(name for name in names if name not in used)
