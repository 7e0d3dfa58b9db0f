"""What the spoons do after a scramble, which tells whether it was a round at all."""

from spoonhub.data.scrambles import PutBack
from spoonhub.referee.outcomes import Away
from spoonhub.referee.round import Round
from spoonhub.referee.times import DEALING_NS, MIXING_NS


class Aftermath:
    """Lasts from the end of a round until it is scored or its spoons are back.

    `laid_ns` is when that round's spoons were laid, if the hub saw it.
    """

    def __init__(self, ended: Round, laid_ns: int | None, settle_ns: int) -> None:
        reading, fouls = ended.reading, ended.fouls
        lifts = (reading.lifts or reading.played).values()
        self.bare_ns = reading.bare_ns if lifts else None
        self._back_ns: int | None = None
        self._full = False
        self._taken = bool(lifts)
        self._early = laid_ns is not None and any(e.at_ns - laid_ns <= DEALING_NS for e in lifts)
        self._settle_ns = settle_ns
        self._may_miss = 1 if fouls.setup.swaps and self._early else 0  # a mixed piece, its pad
        # Lifting the final's one spoon ends the round, so its put-back is known only afterwards.
        self._only_spoon = [lift for lift in lifts if fouls.setup.pieces == 1 and fouls.minds(lift)]

    def count(self, surplus: int | None, at_ns: int) -> None:
        """Follow the stage's count. Once the spoons have stayed away, no fiddling undoes that."""
        if surplus is None:
            if self.bare_ns is None or self.restored:
                self.bare_ns, self._back_ns, self._full = at_ns, None, False
        elif not self._full and surplus >= -self._may_miss:
            self._back_ns, self._full = at_ns, surplus >= 0

    def away(self, now_ns: int) -> Away:
        mixing = self._early and self.bare_ns is not None and now_ns - self.bare_ns <= MIXING_NS
        return "unsure" if mixing else "sure"

    @property
    def restored(self) -> bool:
        """Whether the spoons are back, and were probably never played for."""
        if self._back_ns is None or self.bare_ns is None:
            return self._back_ns is not None
        at_once = self._back_ns - self.bare_ns <= self._settle_ns
        return at_once or self.away(self._back_ns) == "unsure"

    @property
    def undecided(self) -> bool:
        """Whether some spoons are still in hand, as while a family argues over a foul."""
        return self._taken and self.bare_ns is None and self._back_ns is None

    def put_backs(self, covered: tuple[str, ...]) -> tuple[PutBack, ...]:
        """Of a table that is `restored`."""
        assert self._back_ns is not None
        lifts = (lift for lift in self._only_spoon if lift.name in covered)
        return tuple(PutBack(lift.name, lift.at_ns, self._back_ns) for lift in lifts)
