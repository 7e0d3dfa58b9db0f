"""What each fault puts on the bus."""

import pytest

from spoonhub.config import tablefile
from spoonhub.data.errors import HubError
from spoonhub.data.signals import MS, Complete, Edge, Gap, Lost, Snapshot
from spoonhub.sensors import faults
from spoonhub.sensors.simulated import SimBus
from tests.sim.tables import on_two_boards


class Bench:
    """Pad 1 is on the left board and pad 2 on the right. Pad 1 is covered."""

    def __init__(self):
        self.bus = SimBus(tablefile.loads(on_two_boards(2, ["go"]), "table"), lambda: 0)
        self.bus.start(lambda: None)
        self.move(1, True, 0)
        self.until(0)

    def move(self, pad, present, at_ms):
        self.bus.set(self.bus.wire("pad", str(pad)), present, at_ms * MS)

    def fault(self, kind, **keys):
        faults.prepare(self.bus, faults.read({"kind": kind, **keys}, "The fault"))(0)

    def until(self, ms, kinds=(Edge, Gap, Lost, Snapshot)):
        return [each for each in self.bus.drain(ms * MS) if isinstance(each, kinds)]

    def edges(self, ms):
        return [(each.channel, each.on, each.at_ns / MS) for each in self.until(ms, Edge)]


@pytest.fixture
def bench():
    return Bench()


def test_bounce_begins_at_the_true_moment_and_ends_at_the_true_level(bench):
    bench.fault("bounce", for_ms=5)
    bench.move(1, False, 100)
    edges = bench.edges(200)
    assert edges[0] == ("pad 1", False, 100)
    assert [on for _, on, _ in edges] == [False, *[True, False] * (len(edges) // 2)]
    assert 100 < edges[-1][2] <= 105


def test_a_movement_during_bounce_still_ends_at_the_true_level(bench):
    bench.fault("bounce", for_ms=10)
    for at_ms in range(100, 140):
        bench.move(1, at_ms % 2 == 1, at_ms)
    assert bench.edges(200)[-1][1] is True


def test_a_bump_hops_the_covered_pads_and_a_brush_covers_an_empty_one(bench):
    bench.fault("bump", after_ms=10)
    bench.fault("bump", pad=2, after_ms=100, for_ms=5)
    hop, brush = bench.edges(99), bench.edges(200)
    assert hop == [("pad 1", False, 10), ("pad 1", True, 90)]
    assert brush == [("pad 2", True, 100), ("pad 2", False, 105)]


def test_a_stuck_pad_feels_nothing_until_it_is_mended(bench):
    bench.fault("stuck", pad=1)
    bench.move(1, False, 10)
    bench.fault("mend", pad=1, after_ms=50)
    assert bench.edges(100) == [("pad 1", False, 50)]


def test_a_later_fault_is_not_ended_by_the_one_it_replaced(bench):
    bench.fault("stuck", pad=2, present=True, for_ms=50)
    bench.fault("stuck", pad=2, present=True, after_ms=10)
    assert bench.edges(100) == [("pad 2", True, 0)]


def test_a_minute_of_chatter_is_never_scheduled_up_front(bench):
    bench.fault("chatter", pad=1, hz=5000, for_ms=60_000)
    edges = bench.until(999)
    assert sum(edge.count for edge in edges) == 4996
    assert len(edges) < 100
    assert len(bench.bus._scheduled) == 1
    bench.fault("mend", after_ms=1000)
    assert bench.edges(2000)[-1][1] is True
    assert bench.bus.due_ns() is None


def test_late_edges_keep_their_stamps_and_hold_back_complete(bench):
    bench.fault("late", board="left", by_ms=100)
    bench.move(1, False, 10)
    assert bench.bus.drain(109 * MS) == [
        Complete("board left", 9 * MS),
        Complete("board right", 109 * MS),
    ]
    assert bench.edges(110) == [("pad 1", False, 10)]


def test_a_skewed_clock_admits_its_error(bench):
    bench.fault("skew", board="left", by_ms=-3)
    bench.move(1, False, 10)
    [edge] = bench.until(10)
    assert (edge.at_ns, edge.clock_error_ns) == (7 * MS, 3 * MS)


def test_a_lost_edge_leaves_a_gap_that_a_snapshot_heals(bench):
    bench.fault("lose", pad=1)
    bench.move(1, False, 10)
    *_, gap, snapshot = reports = bench.until(200)
    assert gap.since_ns < 10 * MS < gap.at_ns
    assert snapshot.levels["pad 1"] is False
    assert not any(isinstance(report, Edge) for report in reports)


def test_an_unplugged_board_is_silent_and_returns_with_the_truth(bench):
    bench.fault("unplug", board="Left", for_ms=100)
    bench.move(1, False, 10)
    lost, back = bench.until(200)
    assert (type(lost), lost.source) == (Lost, "board left")
    assert back == Snapshot("board left", {"pad 1": False, "button go": False}, 100 * MS)


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("stuk", {}, 'did you mean "stuck"'),
        ("stuck", {}, 'names no "pad"'),
        ("stuck", {"pad": 9}, 'no pad "9"'),
        ("stuck", {"pad": 1, "button": "go"}, "names both"),
        ("bump", {"hz": 5}, 'no use for "hz"'),
        ("chatter", {"pad": 1, "for_ms": 60_001}, "at most 60000"),
        ("chatter", {"pad": 1, "hz": 0}, "at least 1"),
        ("late", {"by_ms": -1}, "cannot be early"),
        ("unplug", {"board": "top"}, "use one of: board left, board right"),
    ],
)
def test_a_bad_fault_is_refused_with_its_cause(bench, kind, keys, cause):
    with pytest.raises(HubError, match=cause):
        bench.fault(kind, **keys)
    assert bench.bus.due_ns() is None
