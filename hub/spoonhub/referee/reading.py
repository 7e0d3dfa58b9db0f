"""Counts the spoons through a round, so that it can be read backward from its end."""

from collections.abc import Iterable

from spoonhub.data.scrambles import Opening, PutBack, Setup
from spoonhub.referee.closeness import Moment
from spoonhub.referee.times import LONG_LEAD_NS


class Reading:
    """Which spoons are down, and each pad's first lift since the table was last full.

    The table is full when all the spoons that the pads have felt are down, on whichever pads.
    """

    def __init__(
        self, setup: Setup, covered: Iterable[str], opening: Opening, settle_ns: int
    ) -> None:
        self.covered = set(covered)
        self.partial = len(self.covered) < setup.pieces  # some spoon lies on no working pad
        self.lifts: dict[str, Moment] = {}
        self.undone: dict[str, Moment] = {}  # the lifts that were last put back
        self.played: dict[str, Moment] = {}  # a partial table's last whole scramble
        self.full_ns = opening.live_ns
        self.bare_ns: int | None = None
        self.doubt_until_ns = opening.doubt_until_ns
        self._setup = setup
        self._settle_ns = settle_ns
        self._full = set(self.covered)  # the covered pads when the table was last full
        self._puts: dict[str, int] = {}  # when each pad last got a spoon, the latest last

    @property
    def played_out(self) -> bool:
        """Whether several spoons have gone and the pads went bare, which hides no sneak."""
        return len(self.lifts) > 1 and self.bare_ns is not None and self.bare_ns >= self.full_ns

    def lift(self, lift: Moment) -> Moment | None:
        """Take a lift. If it only finishes a fumbled grab, return that grab's first lift."""
        self._forget_tidying(lift)
        self.covered.discard(lift.name)
        if len(self.covered) >= self._setup.pieces:
            self._take_spare(lift)
            return None
        fumbled = None
        if not self.lifts and self._setup.swaps and self._soon_after(self.full_ns, lift):
            self.lifts = dict(self.undone)
        elif not self.lifts and self._soon_after(self._puts.get(lift.name), lift):
            fumbled = self.undone.get(lift.name)
        self.lifts.setdefault(lift.name, fumbled or lift)
        if not self.covered:
            self.bare_ns = lift.at_ns
        return fumbled

    def _forget_tidying(self, lift: Moment) -> None:
        """A spoon that was knocked off keeps the table from being full, however tidy the rest."""
        first = next(iter(self.lifts.values()), lift)
        put_ns = max(self._puts.values(), default=None)
        if lift.at_ns - first.at_ns > LONG_LEAD_NS and not self._soon_after(put_ns, lift):
            empty = [each for each in self.lifts.values() if each.name not in self.covered]
            missing = len(self._full) - len(self.covered)
            self.lifts = {each.name: each for each in empty[: max(missing, 1)]}

    def _take_spare(self, lift: Moment) -> None:
        """One too many was down. Unless it had just come, a stuck pad may be hiding a sneak."""
        self._full = set(self.covered)
        pad, put_ns = next(reversed(self._puts.items()), (None, None))
        if pad != lift.name and not self._soon_after(put_ns, lift):
            self.doubt_until_ns = max(self.doubt_until_ns or 0, lift.at_ns + LONG_LEAD_NS)

    def _soon_after(self, since_ns: int | None, moment: Moment) -> bool:
        return since_ns is not None and moment.at_ns - since_ns < self._settle_ns

    def put(self, put: Moment) -> list[tuple[Moment, PutBack]]:
        """Take a spoon's arrival. If the table is full again, return what was put back."""
        self.covered.add(put.name)
        self._puts.pop(put.name, None)
        self._puts[put.name] = put.at_ns
        if len(self.covered) < min(len(self._full), self._setup.pieces):
            return []
        lifts, self.lifts, self._full = self.lifts, {}, set(self.covered)
        if self.partial and self._went_bare(lifts, put):
            self.played = lifts
        if self.partial and len(self.covered) >= self._setup.pieces:
            self.partial, self.doubt_until_ns = False, None
        if not lifts:
            return []
        self.full_ns = put.at_ns
        # In Regal every piece counts, since one that is moved to another pad may still be swapped.
        self.undone = {p: lifts[p] for p in lifts if p in self.covered or self._setup.swaps}
        if self.played or self._setup.swaps:
            return []
        return [
            (lift, PutBack(pad, lift.at_ns, self._puts.get(pad, put.at_ns)))
            for pad, lift in self.undone.items()
        ]

    def _went_bare(self, lifts: dict[str, Moment], put: Moment) -> bool:
        """Whether the pads went bare, and for more than the only sensed spoon being nudged."""
        if not lifts or self.bare_ns is None or self.bare_ns < self.full_ns:
            return False
        return len(lifts) > 1 or not self._soon_after(self.bare_ns, put)

    def lose(self, pad: str) -> None:
        """The pad is no longer heard."""
        self.partial |= pad in self._full | self.covered
        self._full.discard(pad)
        self.covered.discard(pad)

    def find(self, pad: str) -> None:
        """A pad that was not heard turns out to have a spoon."""
        self._full.add(pad)
        self.covered.add(pad)
