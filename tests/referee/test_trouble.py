"""Pads and buttons that fail are named, and can be switched off."""

import pytest

from tests.games import FOUR, SIX, column, fouls, grab, lose, pi_pads, refused
from tests.hubs import seat_buttons

pytestmark = pytest.mark.spoons_table(pi_pads(6) + seat_buttons(4))


@pytest.fixture
def table(spoons_table):
    spoons_table.start(*FOUR)
    return spoons_table


def named(table, kind="pad"):
    return [(each["code"], each[kind]) for each in table.state["table"]["notices"] if kind in each]


def declared(table):
    table.start(*FOUR, referee="declared")
    table.lay()
    table.go()
    table.wait(5000)


@pytest.mark.spoons_table(pi_pads(4))
def test_a_dead_pad_beside_a_spare_one_is_among_those_named(table):
    table.fault("stuck", pad=2)
    table.lay()
    table.wait(20_000)
    assert named(table) == [("stuck", "2"), ("stuck", "4")]
    table.switch_off(2)
    table.lay(1, 3, 4)
    assert (table.phase, named(table)) == ("live", [("pad_off", "2")])


def test_a_dead_pad_among_many_spare_ones_is_still_told_of(table):
    table.fault("stuck", pad=2)
    table.lay()
    table.wait(6000)
    assert [each["code"] for each in table.state["table"]["notices"]] == ["miscount"]
    assert table.state["table"]["covered"] == ["1", "3"]


def test_a_pad_stuck_before_the_spoons_are_laid_is_told_of_and_shows_no_sneak(table):
    table.fault("stuck", pad=6, present=True)
    table.wait(15_000)
    table.lay()
    table.wait(9000)
    assert "Pads 1, 2, 3 and 6 felt a spoon" in table.state["table"]["notices"][0]["text"]
    table.wait(2000)
    before = table.state
    grab(table, 2)
    table.wait(4000)
    assert table.state == before
    grab(table, 1, 3)
    lose(table, "Bo")
    assert table.rounds[0]["scramble"]["uncertain"]
    assert named(table) == [("stuck", "6")]


def test_switching_off_a_stuck_pad_takes_effect_at_once(table):
    table.fault("stuck", pad=6, present=True)
    table.lay()
    table.switch_off(6)
    table.wait(2000)
    assert (table.phase, table.state["table"]["last_covered"]) == ("live", ["1", "2", "3"])


@pytest.mark.parametrize("stops_first", [False, True])
@pytest.mark.parametrize(("players", "stuck"), [(2, ["1"]), (3, ["1", "2"]), (6, ["2", "4"])])
def test_pads_that_keep_their_spoon_through_a_played_round_are_named(
    table, players, stuck, stops_first
):
    table.start(*SIX[:players])
    table.lay()
    for pad in stuck:
        table.fault("stuck", pad=pad)
    grab(table, *range(1, players))
    if stops_first:
        table.stop()
    lose(table, "Bo")
    table.wait(30_000)
    assert named(table) == [("stuck", pad) for pad in stuck]
    table.switch_off(*stuck)
    assert (table.phase, table.state["table"]["in_play"]) == ("setting", False)


def test_scoring_a_round_that_was_taken_for_tidying_accuses_no_healthy_pad(table):
    table.start(*FOUR[:3])
    table.lay()
    grab(table, 1, 2)
    table.lay()
    table.rule("live", spoonless="Bo")
    table.wait(20_000)
    assert named(table) == []


def test_two_early_grabs_of_one_spoon_accuse_no_healthy_pad(table):
    table.start(*FOUR[:3])
    for _ in range(2):
        table.lay()
        grab(table, 1)
        table.stop()
        table.rule(premature="Ann")
        table.wait(20_000)
        assert named(table) == []


@pytest.mark.parametrize(("hold_ms", "counts"), [(0.004, False), (9.9, False), (10, True)])
def test_a_pulse_under_ten_milliseconds_starts_no_round_and_gives_no_letter(table, hold_ms, counts):
    def pulse(button):  # as a wire would give it, with no word of how long it will last
        for on, after_ms in ((True, 0), (False, hold_ms)):
            table.bus.set(table.bus.wire("button", button), on, table.now_ns + int(after_ms * 1e6))
        table.wait(3000)

    table.start(*FOUR, referee="strict")
    table.lay()
    pulse("go")
    assert (table.phase == "live") == counts
    table.wait(20_000)
    grab(table, 1, 2, 3)
    table.wait(3000)
    pulse("seat 2")
    assert table.player("Bo")["letters"] == ("S" if counts else "")
    if counts:
        assert table.rounds[0]["scramble"]["lifts"][0]["at_ms"] == 23_000


@pytest.mark.parametrize(
    ("code", "fault", "keys"),
    [
        ("button_chattering", "chatter", {"hz": 3, "for_ms": 60_000}),
        ("button_chattering", "chatter", {"hz": 40, "for_ms": 60_000}),
        ("button_held", "stuck", {"present": True}),
    ],
)
def test_a_flickering_or_held_button_is_named_and_never_credited(table, code, fault, keys):
    declared(table)
    table.fault(fault, button="seat 3", **keys)
    table.wait(8000)
    grab(table, 1, 2, 3)
    assert (table.scramble["four"], fouls(table.scramble)) == (None, [])
    assert named(table, "button") == [(code, "seat 3")]
    table.press("seat 2", after_ms=3000)
    table.wait(6000)
    assert column(table, "letters") == ["", "S", "", ""]


def test_mashing_after_a_clear_declaration_takes_no_credit_away(table):
    declared(table)
    table.press("seat 1")
    table.fault("chatter", button="seat 3", hz=8, after_ms=300)
    table.wait(4000)
    grab(table, 1, 2, 3)
    assert table.scramble["four"] == "Ann"


def test_an_elbow_on_a_button_gives_no_letter(table):
    table.lay()
    grab(table, 1, 2, 3)
    table.press("seat 2", after_ms=3000, hold_ms=8000)
    table.wait(30_000)
    assert table.rounds == []


def test_a_button_that_is_switched_off_does_nothing_even_after_a_restart(table):
    table.start(*FOUR, referee="strict")
    table.switch_button("go", on=False)
    table.restart()
    table.lay()
    table.press("go")
    assert (table.phase, named(table, "button")) == ("ready", [("button_off", "go")])
    table.wait(2000)
    table.switch_button("go", on=True)
    table.press("go")
    assert table.phase == "live"
    refused(table, "no button", lambda: table.switch_button("stop", on=False))
