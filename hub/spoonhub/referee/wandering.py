"""Notices spoons that have changed pads, since a pad's colour is then no name for them."""

from collections.abc import Collection


class Wandering:
    """Follows the covered pads from one bare table to the next."""

    def __init__(self) -> None:
        self.moved: set[str] = set()  # the pads whose spoon may have come from another
        self._full: set[str] = set()  # the covered pads when all the spoons were last down
        self._vacated: set[str] = set()  # of those, since then

    def see(self, covered: Collection[str], pieces: int) -> None:
        self._vacated |= self._full.difference(covered)
        if not covered:
            self._full, self._vacated = set(), set()
        elif len(covered) == pieces:
            if not self._full:
                self.moved = set()
            elif self._vacated:
                self.moved |= set(covered) - self._full
                if len(self._vacated) > 1:  # two that were off together may have been swapped
                    self.moved |= self._vacated
            self._full, self._vacated = set(covered), set()
