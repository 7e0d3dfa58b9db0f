"""What counts as a premature grab under each referee, and who declared first."""

from collections.abc import Collection

from msgspec.structs import replace

from spoonhub.data.scrambles import Finding, Foul, Opening, PutBack, Setup
from spoonhub.data.signals import MS
from spoonhub.referee.closeness import Gaps, Moment, may_be_first, surely_before
from spoonhub.referee.times import PUT_BACK_NS

MAX_PUT_BACKS = 40


class Fouls:
    """A round's put-backs and presses, and the findings that they lead to."""

    def __init__(self, setup: Setup, opening: Opening, gaps: Gaps) -> None:
        self.setup = setup
        self.put_backs = list(opening.put_backs)
        self.after_go = opening.go and setup.referee != "relaxed"  # a finding stops the round
        self._live_ns = opening.live_ns
        self._gaps = gaps
        self._presses: dict[str, Moment] = {}
        self._unheard: dict[str, int] = {}  # by button, from when a press may have been missed

    def add_seats(self, seats: Collection[str]) -> None:
        """A correction or a change of seats in mid-round must not turn a press into a foul."""
        self.setup = replace(self.setup, seats=tuple(dict.fromkeys((*self.setup.seats, *seats))))

    def press(self, press: Moment) -> None:
        if press.at_ns >= self._live_ns:
            self._presses.setdefault(press.name, press)

    def miss(self, button: str) -> None:
        """Some press of this button may have gone unheard."""
        self._unheard[button] = self._live_ns

    def distrust(self, button: str, since_ns: int) -> None:
        """From that time the button was faulty, so what looked like a press says nothing."""
        self._unheard[button] = min(since_ns, self._unheard.get(button, since_ns))
        if (press := self._presses.get(button)) and press.at_ns >= since_ns:
            del self._presses[button]

    def declarations(self) -> list[Moment]:
        return self._gaps.timed(p for p in self._presses.values() if p.name in self.setup.seats)

    @property
    def deaf(self) -> bool:
        """Whether the first declaration may have gone unheard."""
        unheard = [self._unheard[seat] for seat in self.setup.seats if seat in self._unheard]
        presses = self.declarations()
        if not unheard:
            return not self.setup.seats
        return not presses or presses[0].latest_ns >= min(unheard)

    def minds(self, lift: Moment) -> bool:
        """Whether this lift could be a premature grab at all."""
        if self.setup.referee == "relaxed":
            return True
        if not self.after_go or lift.at_ns < self._live_ns:
            return False
        if self.setup.referee == "strict":
            return True
        return not self.deaf and all(surely_before(lift, each) for each in self.declarations())

    def put_back(self, lift: Moment, put_back: PutBack) -> None:
        if self.minds(lift):
            self.put_backs = [*self.put_backs, put_back][-MAX_PUT_BACKS:]

    def excuse(self, lift: Moment) -> None:
        """The spoon fell back and was taken again, which is one grab."""
        grab = (lift.name, lift.at_ns)
        self.put_backs = [each for each in self.put_backs if (each.pad, each.lifted_ns) != grab]

    def of_put_backs(self, scramble_ns: int) -> list[Finding]:
        return [
            Finding(
                each.pad,
                "put_back",
                self.ms(each.lifted_ns),
                doubtful=not self.after_go and scramble_ns - each.back_ns > PUT_BACK_NS,
                before_ms=round(max(scramble_ns - each.back_ns, 0) / MS, 3),
            )
            for each in self.put_backs
        ]

    def of_lifts(self, lifts: Collection[Moment]) -> list[Finding]:
        """Only whoever may have been first can be too early."""
        if not self.after_go:
            return []
        earliest_ns = self._live_ns + self.setup.earliest_grab_ms * MS
        found: list[tuple[Moment, Foul]] = []
        for lift in filter(self.minds, may_be_first(lifts)):
            if lift.latest_ns < earliest_ns:
                found.append((lift, "too_soon"))
            if self.setup.referee == "declared":
                found.append((lift, "undeclared"))
        return [
            Finding(lift.name, kind, self.ms(lift.at_ns), before_ms=0.0) for lift, kind in found
        ]

    def ms(self, at_ns: int) -> float:
        """A time as a scramble gives it: from going live."""
        return round((at_ns - self._live_ns) / MS, 3)
