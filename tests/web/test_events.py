"""The named events: on the table, on the stream, and in the lamp script of the docs."""

import json
import re
import sys
import threading
import time
from itertools import islice
from pathlib import Path

import pytest

from spoonhub.table.events import Happened
from spoonhub.web import publisher
from tests.games import THREE, grab, lose
from tests.hubs import PATIENCE_S, QUICK, hub_here, seat_buttons

INTERFACE = (Path(__file__).parents[2] / "docs" / "interface.md").read_text(encoding="utf-8")


@pytest.fixture
def heard(spoons_table):
    """The names of the events since it was last called."""
    events = []
    spoons_table.hub.subscribe(events.append)

    def take():
        names = [event.name for event in events if isinstance(event, Happened)]
        events.clear()
        return names

    return take


@pytest.mark.spoons_table(seat_buttons(3))
def test_each_comes_once_and_none_for_a_legal_lift_or_press(spoons_table, heard):
    table = spoons_table
    table.start(*THREE, referee="declared", word="PI")
    table.lay()
    table.go()
    table.wait(3000)
    assert heard() == ["live"]
    table.press("seat 1")
    table.lift(1, after_ms=200)
    table.wait(5000)
    assert heard() == []
    grab(table, 2)
    assert heard() == ["round_over"]
    table.press("seat 2", after_ms=3000)
    table.wait(5000)
    assert heard() == ["ruling"]

    table.lay()
    table.go()
    grab(table, 1)
    assert heard() == ["live", "foul"]
    table.rule(premature="Bo")
    lose(table, "Cy", "Cy")
    assert heard() == ["ruling", "ruling", "ruling", "game_over"]


def test_looking_back_makes_nothing_happen_again(spoons_table, heard):
    table = spoons_table
    table.start(*THREE)
    table.lay()
    grab(table, 1, 2)
    lose(table, "Bo", "Cy")
    heard()
    table.undo()
    table.correct(table.rounds[0]["id"], spoonless="Ann")
    table.undo()
    table.undo()
    assert table.scramble
    table.finish()
    assert heard() == ["game_over"]
    table.start(*THREE)
    table.resume(1)
    assert heard() == []


def named(stream):
    for line in stream:
        if line.startswith(b"event: ") and line != b"event: ping\n":
            event = json.loads(next(stream).removeprefix(b"data: "))
            assert line == f"event: {event['name']}\n".encode()
            yield event["name"], event["words"]


def test_only_a_stream_that_asks_gets_them_and_only_from_then_on(sim_hub):
    sim_hub.post("/api/games", players=["Ann", "Bo"], rules={"word": "PIG"})
    sim_hub.post("/api/rounds", spoonless="Ann")
    with (
        sim_hub.open("GET", "/api/events?named=1") as stream,
        sim_hub.open("GET", "/api/events") as plain,
    ):
        for _ in range(3):
            sim_hub.post("/api/rounds", spoonless="Bo")
        assert list(islice(named(stream), 4)) == [
            ("ruling", "Bo has P."),
            ("ruling", "Bo has P-I."),
            ("ruling", "Bo is out."),
            ("game_over", "Ann wins!"),
        ]
        sim_hub.post("/api/games", players=THREE)
        for line in plain:
            assert not re.match(rb"event: (?!ping)", line)
            if b'"Cy"' in line:
                break


def test_a_poll_gets_each_once_and_none_from_before_it_began(sim_hub):
    sim_hub.post("/api/games", players=THREE)
    sim_hub.post("/api/rounds", spoonless="Ann")
    first = sim_hub.get("/api/poll")
    assert (first["state"], first["events"]) == (sim_hub.state(), [])
    sim_hub.post("/api/rounds", spoonless="Bo")
    second = sim_hub.get(f"/api/poll?since={first['since']}")
    assert second["events"] == [{"name": "ruling", "words": "Bo has S."}]
    for since in (second["since"], "", 99):  # the last is from before a restart
        assert sim_hub.get(f"/api/poll?since={since}")["events"] == []


def test_a_slow_reader_gets_the_newest_in_order():
    feed = publisher.Publisher()
    as_it_was = []
    for n in range(publisher.EVENTS_KEPT + 5):
        as_it_was.append(feed.news)
        feed.hear(Happened("ruling", str(n)))

    def heard_since(earlier):
        return [int(each.words) for each in feed.news.events_since(earlier.total)]

    assert heard_since(as_it_was[0]) == list(range(5, len(as_it_was)))
    assert heard_since(as_it_was[-2]) == [len(as_it_was) - 2, len(as_it_was) - 1]
    assert heard_since(feed.news) == []


def test_the_script_in_the_docs_flashes_a_lamp_for_a_foul(tmp_path, pins, monkeypatch, mocker):
    [script] = re.findall(r"```python\n(.*?)```", INTERFACE, re.DOTALL)
    assert len(script.splitlines()) <= 10
    waits, lamp, names = mocker.spy(publisher.Publisher, "bell"), pins.pin(21), {}

    def until(done):
        deadline = time.monotonic() + PATIENCE_S
        while not done():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def flashes():
        return sum(each.state for each in lamp.states)

    with hub_here(tmp_path, QUICK + "earliest_grab_ms = 60000\n", simulated=True) as hub:
        monkeypatch.setattr(sys, "argv", ["lamp.py", hub.url])
        running = threading.Thread(target=exec, args=(script, names))
        running.start()
        until(lambda: waits.call_count)
        hub.post("/api/games", players=THREE, rules={"referee": "strict"})
        hub.move([1, 2], True)
        hub.until_phase("ready")
        hub.post("/api/go")
        hub.move([1], False)
        until(lambda: flashes() == 5)
    running.join()
    names["lamp"].close()
