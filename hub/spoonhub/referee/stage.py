"""What the room is shown of the pads, and the phase that follows from that.

Between rounds it follows every spoon. Once a round may be in play it keeps the last sight it had,
and from then on only commands, time and spoons being added can change it.
"""

from msgspec.structs import replace

from spoonhub.referee.channels import Channels, pending
from spoonhub.referee.outcomes import Phase, Sight
from spoonhub.referee.times import MISCOUNT_NS


class Stage:
    """The phase, the sight that it rests on, and since when that has not changed."""

    def __init__(self, channels: Channels, now_ns: int) -> None:
        self.phase: Phase = "setting"
        self.pieces = 0  # that the round needs
        self.still_ns = now_ns
        self.unmoved: set[str] = set()  # the pads that the last round left covered
        self.sight = Sight()  # without whatever has since been switched off or lost
        self.working: tuple[str, ...] = ()
        self.surplus: int | None = None  # covered pads too many; None with no spoon to count
        self._channels = channels
        self._seen = Sight()
        self._being_laid = False

    def begin_again(self, at_ns: int) -> None:
        self.phase, self.still_ns = "setting", max(at_ns, self.still_ns)

    def look(self, at_ns: int) -> None:
        """Show the pads and buttons as they are."""
        covered, buttons = self._channels.covered(), self._channels.buttons
        if (before := self._seen.covered or ()) != covered:
            self._being_laid = len(covered) > len(before)
        self._seen = Sight(
            covered,
            tuple(pad for pad in covered if pad in self.unmoved),
            tuple(pad.name for pad in self._channels.pads if pad.chattering),
            tuple(button.name for button in buttons if button.chattering),
            tuple(button.name for button in buttons if button.held),
        )
        if self._recount():
            self.begin_again(at_ns)

    def look_away(self, at_ns: int) -> None:
        """The spoons were not seen being laid, so even their number could give away a sneak."""
        self._seen = replace(self._seen, covered=None)
        self.follow_sensors(at_ns)

    def follow_sensors(self, at_ns: int) -> None:
        """Leave out what was switched off or lost, which no lift can cause."""
        if self._recount() and self.phase == "setting":
            self.begin_again(at_ns)

    def _recount(self) -> bool:
        """Say whether the count of spoons has changed, and so needs time to settle."""
        before, seen = (self.sight.covered, self.surplus), self._seen
        pads = [pad.name for pad in self._channels.pads]
        buttons = [button.name for button in self._channels.buttons]
        self.working = tuple(pad for pad in pads if pad not in seen.flickering_pads)
        covered = seen.covered and _among(seen.covered, pads)
        self.sight = Sight(
            covered,
            _among(seen.unmoved, pads),
            _among(seen.flickering_pads, pads),
            _among(seen.flickering_buttons, buttons),
            _among(seen.held_buttons, buttons),
        )
        if not self.pieces or covered == ():
            self.surplus = None
        else:
            self.surplus = len(covered) - min(self.pieces, len(self.working)) if covered else 0
        return (covered, self.surplus) != before

    @property
    def may_go(self) -> bool:
        return self.phase == "ready" or self.surplus == 0

    def lain_ns(self, for_ns: int, watching: bool) -> int | None:
        """When the spoons will have lain that long. It waits to see if one in the air is a bump."""
        due_ns = self.still_ns + for_ns
        moving = pending(self._channels.working()) if watching else []
        return None if any(each.at_ns < due_ns for each in moving) else due_ns

    def gains_a_spoon(self, down: int, down_at_first: int) -> bool:
        """Whether so many spoons are more than the room knows of, while it waits for more."""
        if self.sight.covered is None:
            return down > down_at_first
        return self.phase != "live" and down > len(self.sight.covered)

    def loses_a_spare(self, down: int) -> bool:
        """Whether a spoon has gone that the room was asked to take away, leaving so many."""
        return self.phase == "setting" and len(self.sight.covered or ()) > down >= self.pieces > 0

    def saw_only_stuck_pads(self) -> bool:
        """Whether all that it took for spoons was a lone pad, or suspects, now switched off."""
        seen = self._seen.covered or ()
        return self.sight.covered == () and (len(seen) == 1 or seen == self._seen.unmoved)

    def miscount(self, now_ns: int) -> int:
        """The surplus, once it has lasted. A spoon that was seen to leave is no pad's fault."""
        surplus = self.surplus or 0
        lasted = now_ns - self.still_ns >= MISCOUNT_NS
        return surplus if lasted and (surplus > 0 or self._being_laid) else 0


def _among(names: tuple[str, ...], in_use: list[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name in in_use)
