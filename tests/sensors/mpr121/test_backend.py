import threading
import time
from contextlib import closing

from spoonhub.config import tablefile
from spoonhub.data.signals import Complete
from spoonhub.sensors.mpr121 import chip
from spoonhub.sensors.mpr121.backend import Mpr121Backend
from tests.hubs import PATIENCE_S, QUICK, hub_here
from tests.sensors.mpr121.model import Chip, i2c

CALIBRATION = "empty = 348\ncovered = 310\n"


def pad(name, address, calibration=CALIBRATION):
    return f'[[pad]]\nname = {name}\npin = 4\nsensor = "mpr121"\naddress = {address}\n{calibration}'


def notice(hub):
    return hub.until(lambda state: state["table"]["notices"])["table"]["notices"][0]["text"]


def test_a_round_on_two_chips_with_the_spoons_down_at_power_up(tmp_path):
    left, right = Chip(), Chip()
    left.spoon(4, True)
    right.spoon(4, True)
    table = QUICK + pad(1, 0x5A) + pad(2, 0x5B)
    with i2c(tmp_path, {0x5A: left, 0x5B: right}), hub_here(tmp_path / "data", table) as hub:
        hub.post("/api/games", players=["Ann", "Bo", "Cy"])
        hub.until_phase("live")
        right.spoon(4, False)
        left.load(4, 0, time.monotonic_ns() + 400_000_000)
        lifts = {lift["pad"]: lift for lift in hub.until_scramble()["lifts"]}
    apart_ms = lifts["1"]["at_ms"] - lifts["2"]["at_ms"]
    assert abs(apart_ms - 400) <= lifts["1"]["error_ms"] + lifts["2"]["error_ms"]


def test_a_pad_without_calibration_points_to_set_up_and_spares_the_other_chip(tmp_path):
    working = Chip()
    working.spoon(4, True)
    table = pad(1, 0x5A, "") + pad(2, 0x5B)
    with i2c(tmp_path, {0x5A: Chip(), 0x5B: working}), hub_here(tmp_path / "data", table) as hub:
        assert notice(hub).startswith("Pad 1 has not learnt what a spoon feels like; open set-up")
        hub.until(lambda state: state["table"]["covered"] == ["2"])


def test_i2c_off_reaches_the_screen(tmp_path, monkeypatch):
    monkeypatch.setattr(chip, "DEVICE", str(tmp_path / "i2c-1"))
    with hub_here(tmp_path / "data", pad(1, 0x5A)) as hub:
        assert "I²C is switched off" in notice(hub)


def test_polling_does_not_wake_the_table_and_starts_again_after_close(tmp_path):
    backend = Mpr121Backend(tablefile.loads(pad(1, 0x5A), "table").pads)
    polls, wakes = threading.Semaphore(0), []
    with i2c(tmp_path, {0x5A: Chip()}) as bus:
        backend.start(lambda: None)
        backend.close()
        assert not backend.alive()
        bus.on_transfer = lambda _: polls.release()
        began_s, completes = time.monotonic(), []
        with closing(backend):
            backend.start(lambda: wakes.append(1))
            while len(completes) < 30:
                assert polls.acquire(timeout=PATIENCE_S)
                reports = backend.drain(time.monotonic_ns())
                completes += [each.at_ns for each in reports if isinstance(each, Complete)]
    assert completes == sorted(set(completes))
    assert 1 <= len(wakes) <= 1 + time.monotonic() - began_s
