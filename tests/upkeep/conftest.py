import pytest

from spoonhub.config import addresses
from spoonhub.sensors.boards import finding
from spoonhub.sensors.mpr121 import chip
from tests.upkeep.stage import Stage


@pytest.fixture(autouse=True)
def stage(tmp_path, monkeypatch):
    """No test here may reach this computer's services, ports or I²C bus."""
    monkeypatch.setattr(finding, "usb_ports", dict)
    monkeypatch.setattr(chip, "DEVICE", str(tmp_path / "no-i2c"))
    monkeypatch.setattr(addresses, "lan_ip", lambda: "192.168.1.23")
    return Stage(tmp_path, monkeypatch)
