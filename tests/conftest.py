import os

import pytest
from hypothesis import HealthCheck, settings
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from tests.hubs import QUICK, hub_here

collect_ignore = ["pi"]  # for `make test-pi`, which names it

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SPOONS_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"`make test-all` allows no skips: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    """No test may find the real family's games."""
    monkeypatch.setenv("SPOONS_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("SPOONS_TOKEN", raising=False)


@pytest.fixture
def sim_hub(tmp_path):
    """A real server on twenty simulated pads."""
    with hub_here(tmp_path / "data", QUICK, simulated=True) as client:
        yield client


@pytest.fixture
def pins(monkeypatch):
    """gpiozero's mock factory, which a hub in this process then uses."""
    from gpiozero import Device
    from gpiozero.pins.mock import MockFactory

    factory = MockFactory()
    factory.reset()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.reset()


@pytest.fixture
def usb(monkeypatch):
    """The computer's USB serial ports, as port: (vendor, product)."""
    plugged = {}

    def comports():
        for port, ids in list(plugged.items()):
            info = ListPortInfo(port, skip_link_detection=True)
            info.vid, info.pid = ids
            yield info

    monkeypatch.setattr(list_ports, "comports", comports)
    return plugged


@pytest.fixture(autouse=True)
def _no_real_ports(usb, monkeypatch):
    monkeypatch.delenv("SPOONS_PORTS", raising=False)
