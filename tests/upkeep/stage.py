"""A folder that stands in for this computer's root, with stand-ins for systemd's commands."""

import os
import socket
from pathlib import Path

from spoonhub.config import datafolder
from spoonhub.upkeep import computer, sensor_checks, service

STAND_INS = ("systemctl", "systemd-sysusers")
SYSTEM_PATHS = (
    (datafolder, "SERVICE_FOLDER"),
    (computer, "MODEL_FILE"),
    (sensor_checks, "DEVICES"),
    (sensor_checks, "PROCESSES"),
    (service, "POWER_RULE_FILE"),
    (service, "SYSTEMD_RUNS"),
    (service, "UNIT_FILE"),
    (service, "USER_FILE"),
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Stage:
    def __init__(self, folder: Path, monkeypatch):
        self.root, self.home, self._bin = folder / "root", folder / "home", folder / "bin"
        self.data = self.root / "var/lib/spoonhub"
        self.unit = self.root / "etc/systemd/system/spoonhub.service"
        self._log = self.write(folder / "commands", "")
        self.home.mkdir()
        (self.root / "run/systemd/system").mkdir(parents=True)
        for name in STAND_INS:
            self.command(name)
        monkeypatch.setenv("PATH", f"{self._bin}{os.pathsep}{os.environ['PATH']}")
        for module, name in SYSTEM_PATHS:
            monkeypatch.setattr(module, name, self.root / getattr(module, name).relative_to("/"))
        monkeypatch.setenv("HOME", str(self.home))
        for name in ("SUDO_USER", "SPOONS_PORTS", "GPIOZERO_PIN_FACTORY"):
            monkeypatch.delenv(name, raising=False)

    def write(self, path, text):
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def command(self, name, body="", at=None):
        script = f'#!/bin/sh\necho "{name} $*" >>"{self._log}"\n{body}\n'
        path = self.write(at or self._bin / name, script)
        path.chmod(0o755)
        return path

    def ran(self, start=""):
        return [line for line in self._log.read_text().splitlines() if line.startswith(start)]

    def be_a_pi(self):
        self.write("proc/device-tree/model", "Raspberry Pi 5 Model B Rev 1.0\0")
