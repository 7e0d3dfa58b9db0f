"""Clock sync and close finishes, in the seeded model. The baseline stamps a line on arrival."""

from itertools import count, cycle, islice

from msgspec.structs import replace

from spoonhub.data.signals import MS
from tests.benchmarks.report import percentile, row
from tests.sensors.boards import model
from tests.sensors.boards.model import START_NS, WARM_NS

FINISHES = 100_000
TWO_BOARDS = ((1, 1), (1, 16), (16, 16))
ONE_BOARD = ((1,), (16,))


def on_arrival(heard):
    return replace(heard.edge, at_ns=heard.arrival_ns, error_ns=model.REED_NS, clock_error_ns=0)


def named(pairs, stamp=lambda heard: heard.edge):
    """How often the first of a pair is named alone, and how often the second."""
    verdicts = [(model.first_of(*map(stamp, pair)), pair) for pair in pairs]
    return [sum(first == {pair[n].edge.channel} for first, pair in verdicts) for n in (0, 1)]


def clock_error():
    for batches in TWO_BOARDS:
        evenings = [model.clock_errors(seed, batches) for seed in range(60)]
        ours, naive = (
            percentile([error for evening in evenings for error in evening[n]], 99) / MS
            for n in (0, 1)
        )
        row(
            f"Clock error between two boards after 30 s, USB batches of {batches[0]} and "
            f"{batches[1]} ms, p99",
            f"{ours:.3f} ms, {naive / ours:.0f} times better",
            f"{naive:.1f} ms stamping on arrival",
            "≤ 0.25 ms, 25 times better",
        )


def close_finishes():
    def half(from_ns, each):
        evenings = zip(count(1000), cycle(TWO_BOARDS * 2 + ONE_BOARD))
        pairs = (
            p for seed, usb in evenings for p in model.close_finishes(seed, usb, from_ns, each)
        )
        return list(islice(pairs, FINISHES // 2))

    pairs = half(WARM_NS, 800) + half(START_NS, 60)
    wrong, naive = named(pairs)[1], named(pairs, on_arrival)[1]
    row(
        f"Wrong sole first in {len(pairs):,} close finishes, half within 3 s of a replug",
        wrong,
        f"{naive:,} stamping on arrival",
        "0",
    )
    outside = sum(not model.within_bound(heard) for pair in pairs for heard in pair)
    row(
        f"Of those {2 * len(pairs):,} stamps, outside their error bound",
        outside,
        "",
        "0",
    )


def slewed_hosts():
    for offset_ms in (2, 400):
        corrections = cycle([model.Correction(offset_ms * MS), model.Correction(-offset_ms * MS)])
        pairs = [
            pair
            for seed, usb, correction in zip(range(12), cycle(TWO_BOARDS), corrections)
            for pair in model.close_finishes(seed, usb, WARM_NS, 400, correction=correction)
        ]
        outside = sum(not model.within_bound(heard) for pair in pairs for heard in pair)
        row(
            f"While NTP makes up {offset_ms} ms: wrong sole firsts, and stamps outside their "
            f"bound, in {len(pairs):,} close finishes",
            f"{named(pairs)[1]} and {outside}",
            f"{named(pairs, on_arrival)[1]:,} wrong stamping on arrival",
            "0 and 0",
        )


def clear_finishes():
    for where, gap_ms, links in (("one board", 5, ONE_BOARD), ("two warm boards", 15, TWO_BOARDS)):
        pairs = [
            pair
            for seed, usb in zip(range(30), cycle(links))
            for pair in model.finishes(seed, usb, WARM_NS, [gap_ms * MS] * 100).values()
        ]
        ours, naive = named(pairs)[0], named(pairs, on_arrival)[0]
        row(
            f"Sole first named when reeds on {where} switch {gap_ms} ms apart",
            f"{ours:,} of {len(pairs):,}",
            f"{naive:,} stamping on arrival",
            "all",
        )


if __name__ == "__main__":
    clock_error()
    close_finishes()
    slewed_hosts()
    clear_finishes()
