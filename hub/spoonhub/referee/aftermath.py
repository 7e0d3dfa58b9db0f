"""What the spoons do after a scramble, which tells whether it was a round at all."""

from spoonhub.data.scrambles import PutBack
from spoonhub.referee.outcomes import Away
from spoonhub.referee.round import Round
from spoonhub.referee.times import DEALING_NS, MIXING_NS


class Aftermath:
    """Lasts from the end of a round until it is scored or its spoons are back."""

    def __init__(self, ended: Round, laid_ns: int, settle_ns: int) -> None:
        reading, fouls = ended.reading, ended.fouls
        lifts = (reading.lifts or reading.played).values()
        self.bare_ns = reading.bare_ns if lifts else None
        early = any(lift.at_ns - laid_ns <= DEALING_NS for lift in lifts)
        self._early = early
        self._settle_ns = settle_ns
        # Lifting the final's one spoon ends the round, so its put-back is known only afterwards.
        self._only_spoon = [lift for lift in lifts if fouls.setup.pieces == 1 and fouls.minds(lift)]

    def away(self, now_ns: int) -> Away:
        mixing = self._early and self.bare_ns is not None and now_ns - self.bare_ns <= MIXING_NS
        return "unsure" if mixing else "sure"

    def restored(self, back_ns: int, all_back: bool) -> bool:
        """Whether spoons that came back at that time were probably never played for."""
        if self.bare_ns is None:
            return all_back
        return back_ns - self.bare_ns <= self._settle_ns or self.away(back_ns) == "unsure"

    def put_backs(self, back_ns: int, covered: tuple[str, ...]) -> tuple[PutBack, ...]:
        lifts = (lift for lift in self._only_spoon if lift.name in covered)
        return tuple(PutBack(lift.name, lift.at_ns, back_ns) for lift in lifts)
