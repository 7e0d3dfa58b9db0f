"""One line a figure: what was measured, its baseline from the same run, and the target."""

import statistics


def percentile(values, percent):
    return statistics.quantiles(values, n=100, method="inclusive")[percent - 1]


def row(what, figure, baseline="", target=""):
    print(f"| {what} | {figure} | {baseline} | {target} |", flush=True)
