"""The compiled Uno image in simavr, beside a digitalRead loop on the same edges."""

from tests.benchmarks.report import row
from tests.firmware.trials import bouncing, close_edges


def main():
    ours, loop = close_edges(500), close_edges(500, polling=True)
    row(
        f"Edges 20 µs apart on one board, not in order, of {ours.count:,}",
        ours.wrong,
        f"{loop.wrong:,} with a digitalRead loop",
        "0",
    )
    row(
        "Worst error of their gap",
        f"{ours.worst_us:.0f} µs",
        f"{loop.worst_us:.0f} µs with a digitalRead loop",
        "≤ 20 µs",
    )
    ours, loop = bouncing(100), bouncing(100, polling=True)
    row(
        f"Final levels lost with 12 pins bouncing for 5 ms, of {ours.count:,}",
        ours.wrong,
        f"{loop.wrong} with a digitalRead loop",
        "0",
    )
    row(
        "Worst error between two of those pins' first edges",
        f"{ours.worst_us:.0f} µs",
        f"{loop.worst_us:.0f} µs with a digitalRead loop",
    )


if __name__ == "__main__":
    main()
