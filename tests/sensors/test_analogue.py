import random

import pytest

from spoonhub.data.signals import MS, SECOND
from spoonhub.sensors.analogue import AnaloguePad

EMPTY, COVERED, HAND = 500, 460, 250
HOUR_S = 3600


class Bench:
    def __init__(self, reading):
        self.pad, self.now_ns, self.reading = AnaloguePad(EMPTY, COVERED), 0, reading
        self.pad.resume(reading, 0)
        self.changes = []
        self._random = random.Random(6)

    def slide(self, to, seconds, noise=2):
        start, step_ns = self.reading, 100 * MS if seconds > 60 else 5 * MS
        steps = round(seconds * SECOND / step_ns)
        for n in range(1, steps + 1):
            self.now_ns += step_ns
            reading = start + (to - start) * n / steps + self._random.uniform(-noise, noise)
            if self.pad.read(round(reading), self.now_ns) is not None:
                self.changes.append(self.pad.present)
        self.reading = to

    def hold(self, reading, seconds, noise=2):
        self.reading = reading
        self.slide(reading, seconds, noise)


def test_a_spoon_there_at_power_up_is_still_there_after_an_hour():
    bench = Bench(COVERED)
    bench.hold(COVERED, HOUR_S)
    assert bench.pad.present and not bench.changes
    bench.hold(EMPTY, 0.005)
    assert bench.changes == [False]


def test_a_hand_on_the_spoon_is_no_lift_however_long_it_stays():
    bench = Bench(COVERED)
    for hovering in (HAND, COVERED - 20, COVERED - 10):
        bench.slide(hovering, 0.2)
        bench.hold(hovering, 600)
        bench.hold(COVERED, 600)
    assert not bench.changes


def test_a_grab_reads_spoon_then_hand_then_empty_and_is_one_lift():
    bench = Bench(COVERED)
    bench.slide(HAND, 0.15)
    bench.hold(HAND, 0.1)
    assert not bench.changes
    bench.slide(EMPTY, 0.05)
    bench.hold(EMPTY, 5)
    assert bench.changes == [False]


def test_a_hand_groping_on_an_empty_pad_is_no_spoon():
    bench = Bench(EMPTY)
    bench.slide(HAND, 0.15)
    bench.hold(HAND, 2)
    bench.slide(EMPTY, 0.15)
    assert not bench.changes


@pytest.mark.parametrize(("reading", "seconds"), [(COVERED, 0.07), (EMPTY - 130, 3.1)])
def test_a_spoon_arrives_and_so_in_time_does_a_much_bigger_one(reading, seconds):
    bench = Bench(EMPTY)
    bench.hold(reading, seconds)
    assert bench.changes == [True]


@pytest.mark.parametrize("start", [EMPTY, COVERED])
def test_noise_about_the_middle_changes_nothing(start):
    bench = Bench(start)
    bench.hold((EMPTY + COVERED) / 2, 10, noise=5)
    assert not bench.changes


@pytest.mark.parametrize("drift", [-120, 120])
@pytest.mark.parametrize("start", [EMPTY, COVERED])
def test_drift_of_three_spoons_in_an_hour_is_followed(start, drift):
    bench = Bench(start)
    bench.slide(start + drift, HOUR_S)
    assert not bench.changes
    bench.hold(EMPTY + COVERED - start + drift, 1)
    bench.hold(start + drift, 1)
    assert bench.changes == [start == EMPTY, start != EMPTY]


def test_a_slow_lift_is_doubted_for_as_long_as_it_took():
    pad = AnaloguePad(EMPTY, COVERED)
    pad.resume(COVERED, 0)
    assert pad.read(COVERED, 10 * MS) is None
    assert pad.read(480, 20 * MS) is None
    assert pad.read(480, 90 * MS) is None
    assert pad.read(EMPTY, 100 * MS) == 10 * MS
