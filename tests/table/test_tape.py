"""What the hub calls a coloured spoon."""

import pytest

from spoonhub.config import tablefile
from spoonhub.table.pad_commands import Rewire

TAPED = """
[[pad]]
name = "1"
pin = 5
sensor = "reed"
colour = "red"
[[pad]]
name = "2"
pin = 6
sensor = "reed"
colour = "green"
[[pad]]
name = "3"
pin = 13
sensor = "reed"
[[pad]]
name = "4"
pin = 19
sensor = "reed"
colour = "blue"
"""
FAMILY = ("Ann", "Bo", "Cy", "Di")
pytestmark = pytest.mark.spoons_table(TAPED)


def played(table, lifts_ms):
    for pad, ms in lifts_ms.items():
        table.lift(pad, after_ms=20_000 + ms)
    table.wait(21_000 + max(lifts_ms.values()))
    return table.scramble


@pytest.mark.parametrize(
    ("lifts_ms", "words"),
    [
        ({2: 0, 1: 900, 3: 950}, "The green spoon went first. Who has it?"),
        ({3: 0, 1: 900, 2: 950}, "Spoon 3 went first, by 900 ms."),
        (
            {2: 0, 1: 1, 3: 950},
            "Too close to call: the red spoon or the green spoon went first. Who has them?",
        ),
        ({2: 0, 3: 1, 1: 950}, "Too close to call: the green spoon or spoon 3 went first."),
        (
            {2: 0, 1: 40_000, 3: 40_100},
            "The green spoon left 40 s before the rest: a long sneak? "
            "If just knocked off, the red spoon went first.",
        ),
    ],
)
def test_the_headline_names_the_colour(spoons_table, lifts_ms, words):
    spoons_table.start(*FAMILY)
    spoons_table.lay()
    assert played(spoons_table, lifts_ms)["headline"] == f"{words} Show your four!"


def test_a_finding_names_the_colour(spoons_table):
    spoons_table.start(*FAMILY, referee="strict")
    spoons_table.lay()
    spoons_table.go()
    spoons_table.lift(1, after_ms=500)
    spoons_table.wait(3000)
    assert spoons_table.scramble["premature"][0]["text"] == (
        "The red spoon left only 500 ms after Go."
    )


def test_regal_has_no_colours_as_they_would_mark_the_sporks(spoons_table):
    spoons_table.start(*FAMILY, mode="regal")
    spoons_table.lay()
    scramble = played(spoons_table, {2: 0, 1: 900, 3: 950, 4: 990})
    assert scramble["headline"].startswith("Spoon 2 went first")
    assert scramble["colours"] == spoons_table.state["table"]["colours"] == {}


def test_a_spoon_moved_to_another_pad_goes_by_its_place(spoons_table):
    spoons_table.start(*FAMILY)
    spoons_table.lay()
    spoons_table.lift(2, after_ms=1000)
    spoons_table.put(4, after_ms=2000)
    scramble = played(spoons_table, {4: 0, 1: 900, 3: 950})
    assert scramble["headline"].startswith("Spoon 4 went first")
    assert "4" not in scramble["colours"]
    assert scramble["colours"]["1"] == {"word": "red", "hue": "#d92b2b"}


def test_a_round_keeps_the_colours_and_seats_that_it_was_played_with(spoons_table):
    spoons_table.start(*FAMILY)
    spoons_table.lay()
    played(spoons_table, {2: 0, 1: 900, 3: 950})
    spoons_table.rule(spoonless="Bo")
    retaped = tablefile.loads(TAPED.replace("green", "pink"), "The table")
    spoons_table.hub.do(Rewire(retaped, simulation=True))
    spoons_table.join("Eli")
    spoons_table.restart()
    scramble = spoons_table.rounds[0]["scramble"]
    assert scramble["headline"].startswith("The green spoon")
    assert (scramble["seats"], scramble["ring"]) == ([*FAMILY], [*"1234"])
    assert spoons_table.state["table"]["colours"]["2"]["word"] == "pink"
