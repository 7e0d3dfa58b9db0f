from itertools import accumulate, cycle, pairwise, takewhile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spoonhub.data.signals import MS, SECOND
from spoonhub.sensors.boards import host_clock
from spoonhub.sensors.boards.clock import RESONATOR, Clock, ClockJumped
from tests.benchmarks.report import percentile
from tests.sensors.boards import model
from tests.sensors.boards.model import START_NS, WARM_NS

TWO_BOARDS = [(1, 1), (1, 16), (16, 16)]


@pytest.mark.parametrize("usb", TWO_BOARDS)
def test_warm_boards_agree_far_better_than_stamps_on_arrival(usb):
    ours, on_arrival = (percentile(errors, 99) for errors in model.clock_errors(1, usb))
    assert ours <= 0.25 * MS
    assert on_arrival >= 25 * ours


@pytest.mark.parametrize("usb", [*TWO_BOARDS, (16,)])
def test_no_wrong_spoon_is_named_first_just_after_a_replug(usb):
    pairs = [pair for seed in range(4) for pair in model.close_finishes(seed, usb, START_NS, 50)]
    verdicts = [model.first_of(first.edge, second.edge) for first, second in pairs]
    assert all(pair[0].edge.channel in each for pair, each in zip(pairs, verdicts, strict=True))
    assert {len(each) for each in verdicts} == {1, 2}
    assert all(model.within_bound(heard) for pair in pairs for heard in pair)


@pytest.mark.parametrize(
    ("usb", "from_ns", "gap_ms"), [((16,), START_NS, 5), ((1, 16), WARM_NS, 15)]
)
def test_a_clear_first_is_named(usb, from_ns, gap_ms):
    pairs = model.finishes(2, usb, from_ns, [gap_ms * MS] * 50).values()
    assert {tuple(model.first_of(one.edge, other.edge)) for one, other in pairs} == {
        ("pad left 2",)
    }


@pytest.mark.parametrize(
    "options",
    [
        *({"correction": model.Correction(ms * MS)} for ms in (2, -2, 400, -400)),
        {"kind": model.WanderingBoard},
    ],
    ids=["+2 ms", "-2 ms", "+400 ms", "-400 ms", "no crystal"],
)
def test_neither_a_slewed_host_nor_a_wandering_board_is_a_restart_or_a_false_stamp(options):
    pairs = model.close_finishes(3, (1, 16), WARM_NS, 200, **options)
    assert len(pairs) == 200
    assert all(model.within_bound(heard) for pair in pairs for heard in pair)
    verdicts = [model.first_of(first.edge, second.edge) for first, second in pairs]
    assert all(pair[0].edge.channel in each for pair, each in zip(pairs, verdicts, strict=True))
    assert {len(each) for each in verdicts} == {1, 2}


@given(
    rates=st.tuples(*[st.floats(-0.1, 0.1)] * 2),
    change_ms=st.integers(100, 300),
    gaps_ms=st.lists(st.integers(1, 20), min_size=1, max_size=5),
)
def test_a_time_moved_to_the_hosts_clock_is_within_its_error_as_a_slew_changes(
    rates, change_ms, gaps_ms
):
    def slew_ns(ms):
        return round((rates[0] * min(ms, change_ms) + rates[1] * max(ms - change_ms, 0)) * MS)

    slews = host_clock.Slews()
    for ms in takewhile(lambda ms: ms < 400, accumulate(cycle(gaps_ms))):
        slews.add(ms * MS, slew_ns(ms))
    for ms in range(change_ms - 30, change_ms + 30):
        moved = slews.host_time(ms * MS, 0)
        assert abs(moved.at_ns - ms * MS - slew_ns(ms)) <= moved.error_ns + 2


def test_a_better_estimate_is_eased_in_and_the_bound_covers_the_way():
    clock = Clock()
    clock.add(1_000_000, SECOND - 40 * MS, SECOND + MS)  # the host stalled before sending
    stamps = [clock.stamp(1_000_000, 2 * SECOND)]
    clock.add(1_000_500, SECOND + 400_000, SECOND + 600_000)
    stamps += [clock.stamp(1_000_000 + 1000 * ms, 2 * SECOND) for ms in range(1, 50)]
    for ms, (at_ns, error_ns) in enumerate(stamps):
        assert abs(at_ns - (SECOND + ms * MS)) <= error_ns
    for before, after in pairwise(stamps):
        assert after[0] - before[0] == pytest.approx(MS, rel=RESONATOR.max_stretch)


def test_hours_of_pings_pass_every_wrap_in_bounded_memory():
    clock = Clock()
    for second in range(0, 3 * 3600, 10):
        micros = round(second * 1.003e6) % 2**32
        clock.add(micros, second * SECOND - MS // 10, second * SECOND + MS)
        at_ns, error_ns = clock.stamp(micros, second * SECOND + MS)
        assert abs(at_ns - second * SECOND) <= error_ns < 2 * MS
    assert clock.pings <= 4


def test_a_laptop_that_slept_is_noticed():
    def synced():
        clock = Clock()
        clock.add(1_000_000, SECOND, SECOND + MS)
        return clock

    with pytest.raises(ClockJumped):  # its clock stood still, and the board's ran on
        synced().stamp(61_000_000, 2 * SECOND)
    with pytest.raises(ClockJumped):  # or the other way round
        synced().add(1_100_000, 61 * SECOND, 61 * SECOND + MS)
