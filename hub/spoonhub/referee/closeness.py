"""What can be said of the order of two sensed moments."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from spoonhub.data.signals import BURST_NS, Gap


class Moment(Struct, frozen=True):
    """When a spoon or a button moved, and how far off that may be."""

    name: str  # the pad or button
    source: str
    at_ns: int
    error_ns: int
    clock_error_ns: int = 0

    @property
    def latest_ns(self) -> int:
        return self.at_ns + self.error_ns + self.clock_error_ns


def surely_before(one: Moment, other: Moment) -> bool:
    doubt_ns = one.error_ns + other.error_ns
    if one.source != other.source:
        doubt_ns += one.clock_error_ns + other.clock_error_ns
    return other.at_ns - one.at_ns > doubt_ns


def in_order(moments: Collection[Moment]) -> list[Moment]:
    return sorted(moments, key=lambda moment: moment.at_ns)


def may_be_first(moments: Collection[Moment]) -> list[Moment]:
    return [
        moment
        for moment in in_order(moments)
        if not any(surely_before(other, moment) for other in moments)
    ]


class Gaps:
    """The stretches of a round in which each source's edges went missing."""

    def __init__(self, live_ns: int) -> None:
        self._live_ns = live_ns
        self._gaps: dict[str, Gap] = {}

    def __bool__(self) -> bool:
        return bool(self._gaps)

    def add(self, gap: Gap) -> None:
        since_ns = min(gap.since_ns, self._gaps.get(gap.source, gap).since_ns)
        self._gaps[gap.source] = replace(gap, since_ns=max(since_ns, self._live_ns))

    def timed(self, moments: Iterable[Moment]) -> list[Moment]:
        """In order, each widened if its true first edge may be among the missing ones."""
        return in_order([self._widened(moment) for moment in moments])

    def _widened(self, moment: Moment) -> Moment:
        gap = self._gaps.get(moment.source)
        if gap is None or not gap.since_ns < moment.at_ns <= gap.at_ns + BURST_NS:
            return moment
        doubt_ns = (moment.at_ns - gap.since_ns) // 2
        return replace(moment, at_ns=moment.at_ns - doubt_ns, error_ns=moment.error_ns + doubt_ns)
