"""Buzzers and lamps: on the simulated bus in virtual time, and on gpiozero's mock pins."""

import threading
import time

import pytest
from gpiozero import InputDevice

from spoonhub.sensors import outputs
from tests.hubs import PATIENCE_S, QUICK, hub_here
from tests.setup.parts import nothing_plugged_in, switch  # noqa: F401

OUTPUTS = """
[[output]]
name = "lamp"
pin = 12
on = ["live", "round_over"]
for_ms = 3000

[[output]]
name = "buzzer"
pin = 13
on = "foul"
invert = true
"""
PADS = "".join(f'[[pad]]\nname = {n}\npin = {16 + n}\nsensor = "reed"\n' for n in (1, 2))


def seen(table):
    return {each["name"]: (each["on"], each["pulses"]) for each in table.outputs}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.spoons_table(OUTPUTS)
def test_an_output_pulses_for_its_events_and_never_for_a_sneak(spoons_table):
    spoons_table.start("Ann", "Bo", "Cy")
    assert seen(spoons_table) == {"lamp": (False, 0), "buzzer": (False, 0)}
    spoons_table.lay()
    spoons_table.wait(2900)
    assert seen(spoons_table) == {"lamp": (True, 1), "buzzer": (False, 0)}
    spoons_table.lift(2, after_ms=200)
    for _ in range(40):
        spoons_table.wait(200)
        assert seen(spoons_table) == {"lamp": (False, 1), "buzzer": (False, 0)}
    spoons_table.lift(1)
    spoons_table.wait(500)
    spoons_table.rule(spoonless="Bo")
    assert seen(spoons_table) == {"lamp": (True, 2), "buzzer": (False, 0)}


@pytest.mark.spoons_table(OUTPUTS)
def test_a_foul_sounds_the_buzzer(spoons_table):
    spoons_table.start("Ann", "Bo", "Cy", referee="strict")
    spoons_table.lay()
    spoons_table.go()
    spoons_table.lift(1, after_ms=100)
    spoons_table.wait(600)
    assert seen(spoons_table)["buzzer"] == (True, 1)


def test_a_simulated_hub_shows_its_outputs_and_leaves_the_pins_alone(tmp_path, pins):
    table = QUICK + OUTPUTS.replace("3000", "60000")
    with hub_here(tmp_path / "data", table, simulated=True) as hub, InputDevice(12):
        hub.post("/api/games", players=["Ann", "Bo"])
        hub.move([1], True)
        assert hub.until_phase("live")["table"]["notices"] == []
        assert hub.get("/api/sim")["outputs"] == [
            {"name": "lamp", "on": True, "pulses": 1},
            {"name": "buzzer", "on": False, "pulses": 0},
        ]


def test_a_real_pin_pulses_before_and_after_set_up_which_leaves_it_alone(tmp_path, pins):
    lamp, buzzer = pins.pin(12), pins.pin(13)
    with hub_here(tmp_path / "data", QUICK + PADS + OUTPUTS.replace("3000", "200")) as hub:
        eventually(lambda: buzzer.function == "output" and buzzer.state)  # inverted, so off
        hub.post("/api/games", players=["Ann", "Bo"])
        switch(pins, 17)(True)
        eventually(lambda: [each.state for each in lamp.states] == [False, True, False])

        hub.post("/api/setup/open", stop_round=True)
        eventually(lambda: not hub.get("/api/setup")["looking"])
        view = hub.post("/api/setup/remove", channel="pad 2")
        watched = {pin["label"] for pin in view["inputs"][0]["pins"]}
        assert len(watched) == 20 and not watched & {"GPIO12", "GPIO13"}
        hub.post("/api/setup/save")
        assert OUTPUTS.replace("3000", "200") in hub.hub.table_file.read_text()

        lamp.clear_states()
        switch(pins, 17)(True)
        eventually(lambda: [each.state for each in lamp.states] == [False, True, False])
    assert lamp.function == buzzer.function == "input"


def test_a_failing_output_is_named_until_it_works(tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "RETRY_S", 0.02)
    with InputDevice(12) as other, hub_here(tmp_path / "data", OUTPUTS) as hub:
        (notice,) = hub.until(lambda state: state["table"]["notices"])["table"]["notices"]
        assert "Output lamp is not working. Stop whatever else uses Pi pin 12" in notice["text"]
        other.close()
        hub.until(lambda state: not state["table"]["notices"])


def test_a_pin_that_hangs_holds_up_no_round(tmp_path, pins, monkeypatch):
    hung, freed = threading.Event(), threading.Event()
    monkeypatch.setattr(outputs._Pin, "drive", lambda *_: hung.set() or (freed.wait() and ""))
    with hub_here(tmp_path / "data", QUICK + PADS + OUTPUTS) as hub:
        try:
            assert hung.wait(PATIENCE_S)
            hub.post("/api/games", players=["Ann", "Bo"])
            switch(pins, 17)(True)
            hub.until_phase("live")
            assert hub.post("/api/rounds", spoonless="Bo")["game"]["round"] == 2
        finally:
            freed.set()
