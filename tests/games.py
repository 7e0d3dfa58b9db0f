"""Shorthand for tests that play on a `spoons_table`."""

import pytest

from spoonhub.data.errors import HubError

THREE = ("Ann", "Bo", "Cy")
FOUR = (*THREE, "Di")
SIX = (*FOUR, "Ed", "Flo")
# Pads 1 and 2 on one board, 3 and 4 on another.
TWO_BOARDS = '[[board]]\nname = "left"\n[[board]]\nname = "right"\n' + "".join(
    f'[[pad]]\nname = "{n}"\nboard = "{board}"\npin = {n + 1}\nsensor = "reed"\n'
    for n, board in enumerate(("left", "left", "right", "right"), 1)
)


def crowd(count):
    return [f"Player {n}" for n in range(1, count + 1)]


def pi_pads(count, sensor="reed"):
    return "".join(
        f'[[pad]]\nname = "{n}"\npin = {n + 3}\nsensor = "{sensor}"\n' for n in range(1, count + 1)
    )


def lose(table, *losers):
    for loser in losers:
        table.rule(spoonless=loser)


def column(table, field):
    return [player[field] for player in table.game["players"]]


def refused(table, reason, act):
    before = table.state
    with pytest.raises(HubError, match=reason):
        act()
    assert table.state == before


def grab(table, *pads, apart_ms=100):
    """Lift these in turn, and wait until the hub is sure."""
    for n, pad in enumerate(pads):
        table.lift(pad, after_ms=n * apart_ms)
    table.wait(len(pads) * apart_ms + 400)


def lifted(scramble):
    return [lift["pad"] for lift in scramble["lifts"]]


def fouls(scramble):
    return [(finding["pad"], finding["kind"]) for finding in scramble["premature"]]


def notices(table):
    return {notice["code"]: notice["text"] for notice in table.state["table"]["notices"]}
