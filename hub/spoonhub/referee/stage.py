"""What the room is shown of the pads, and the phase that follows from that.

Between rounds it follows every spoon. Once a round may be in play it keeps the last sight it had,
and from then on only commands, time and spoons being added can change it.
"""

from msgspec.structs import replace

from spoonhub.referee.channels import Channels
from spoonhub.referee.outcomes import Phase, Sight
from spoonhub.referee.times import MISCOUNT_NS


class Stage:
    """The phase, the sight that it rests on, and since when that has not changed."""

    def __init__(self, channels: Channels, now_ns: int) -> None:
        self.phase: Phase = "setting"
        self.pieces = 0  # that the round needs
        self.still_ns = now_ns
        self.unmoved: set[str] = set()  # the pads that the last round left covered
        self._channels = channels
        self._sight = Sight()
        self._being_laid = False
        self._count: tuple[tuple[str, ...] | None, int | None] = ((), None)

    def begin_again(self, at_ns: int) -> None:
        self.phase, self.still_ns = "setting", max(at_ns, self.still_ns)

    def look(self, at_ns: int) -> None:
        """Show the pads and buttons as they are."""
        channels, covered = self._channels, self._channels.covered()
        buttons = channels.buttons()
        if (before := self._sight.covered or ()) != covered:
            self._being_laid = len(covered) > len(before)
        self._sight = Sight(
            covered,
            tuple(pad for pad in covered if pad in self.unmoved),
            tuple(pad.name for pad in channels.pads() if pad.chattering),
            tuple(button.name for button in buttons if button.chattering),
            tuple(button.name for button in buttons if button.held),
        )
        self.recount(at_ns)

    def look_away(self) -> None:
        """The spoons were not seen being laid, so even their number could give away a sneak."""
        self._sight = replace(self._sight, covered=None)

    def recount(self, at_ns: int) -> None:
        """Any change in what is shown, or in what is wanted, needs time to settle."""
        count = (self.covered, self.surplus)
        if count != self._count:
            self._count = count
            self.begin_again(at_ns)

    @property
    def working(self) -> tuple[str, ...]:
        flickering = self._sight.flickering_pads
        return tuple(pad.name for pad in self._channels.pads() if pad.name not in flickering)

    @property
    def covered(self) -> tuple[str, ...] | None:
        shown = self._sight.covered
        return shown and tuple(pad for pad in self.working if pad in shown)

    @property
    def surplus(self) -> int | None:
        """How many more pads are shown covered than should be. None with no spoon to count."""
        covered = self.covered
        if not self.pieces or covered == ():
            return None
        return 0 if covered is None else len(covered) - min(self.pieces, len(self.working))

    def miscount(self, now_ns: int) -> int:
        """The surplus, once it has lasted. A spoon that was seen to leave is no pad's fault."""
        surplus = self.surplus or 0
        lasted = now_ns - self.still_ns >= MISCOUNT_NS
        return surplus if lasted and (surplus > 0 or self._being_laid) else 0

    def sight(self) -> Sight:
        """Without whatever has since been switched off or lost."""
        sight, covered = self._sight, self.covered
        pads = {pad.name for pad in self._channels.pads()}
        buttons = {button.name for button in self._channels.buttons()}
        return Sight(
            covered,
            tuple(pad for pad in sight.unmoved if pad in pads),
            tuple(pad for pad in sight.flickering_pads if pad in pads),
            tuple(button for button in sight.flickering_buttons if button in buttons),
            tuple(button for button in sight.held_buttons if button in buttons),
        )
