"""What the referee sensed of one round.

The journal saves these types, under the same terms as those in `entries`.
"""

from typing import Literal

from msgspec import Struct

from spoonhub.data.entries import RefereeName
from spoonhub.data.layout import Layout
from spoonhub.data.signals import Report

Foul = Literal["put_back", "too_soon", "undeclared"]
Ending = Literal["emptied", "foul", "scorekeeper"]


class Setup(Struct, frozen=True):
    """What the referee needs to know of the game. Saved."""

    pieces: int  # spoons and sporks
    referee: RefereeName = "relaxed"
    earliest_grab_ms: int = 2000
    swaps: bool = False  # a piece may be put back for another
    seats: tuple[str, ...] = ()  # the buttons of the players still in
    losers: int = 1  # how many of them press to score a round


class Lift(Struct, frozen=True):
    """A spoon leaving its pad. Saved."""

    pad: str
    at_ms: float  # from going live
    error_ms: float


class Press(Struct, frozen=True):
    """A seat button going down. Saved."""

    button: str
    at_ms: float


class Finding(Struct, frozen=True):
    """Evidence of a premature grab. Saved."""

    pad: str
    kind: Foul
    at_ms: float


class Scramble(Struct, frozen=True):
    """The end of one round, as it was sensed. Saved."""

    lifts: tuple[Lift, ...] = ()
    first: tuple[str, ...] = ()  # every pad that may have been first
    premature: tuple[Finding, ...] = ()
    partial: bool = False  # some spoons were not sensed
    uncertain: bool = False  # some edges went missing
    presses: tuple[Press, ...] = ()
    declared: tuple[str, ...] = ()  # every button that may have been first
    ended: Ending = "emptied"
    simulated: bool = False
    four: int | None = None  # the player who then sat at the one button that was surely first


class Recording(Struct, frozen=True):
    """A scramble's raw reports, enough to judge it again. Times count from going live. Saved."""

    layout: Layout
    setup: Setup
    watched: tuple[str, ...]
    working: tuple[str, ...]  # the channels whose level was known
    reports: tuple[Report, ...]
    ended_ns: int
    truncated: bool = False
    switched_off: tuple[tuple[str, int], ...] = ()  # pad and time, if that happened mid-round
