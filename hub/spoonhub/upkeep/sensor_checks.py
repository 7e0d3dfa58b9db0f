"""The doctor's checks of pins, chips and boards. The sensors' own code does the judging."""

import os
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir, closing
from pathlib import Path

from spoonhub.data.errors import HubError
from spoonhub.data.layout import PI, Layout, Wire, chip_source
from spoonhub.data.signals import Lost, Snapshot
from spoonhub.sensors import pi_pins
from spoonhub.sensors.backend import Backend
from spoonhub.sensors.boards import finding
from spoonhub.sensors.boards.backend import BoardsBackend
from spoonhub.sensors.gpio import GpioBackend
from spoonhub.sensors.mpr121 import chip
from spoonhub.sensors.mpr121.reader import calibrated
from spoonhub.upkeep.findings import Account, Finding, note, ok, pi_model, trouble

DEVICES = Path("/dev")
PROCESSES = Path("/proc")
TRIAL_S = 15  # a board may take five seconds to greet, and then has to settle its clock
_PORT_GRABBERS = {
    "brltty": "brltty, which takes CH340 and CP210x boards for braille displays, is running; "
    "if a board's port vanishes and nobody here reads braille, run `sudo apt remove brltty`.",
    "ModemManager": "ModemManager is running, and may hold a new port for half a minute; "
    "if a port is busy and you have no mobile modem, "
    "run `sudo systemctl disable --now ModemManager`.",
}


def pins(table: Layout, may_claim: bool) -> Iterator[Finding]:
    topic = "Pi pins"
    wires = [wire for wire in table.wires if wire.source == PI]
    if not wires and not pi_model():
        return
    if chosen := os.environ.get("GPIOZERO_PIN_FACTORY"):
        yield note(
            topic,
            f"GPIOZERO_PIN_FACTORY chooses {chosen}; unset it, "
            "and the hub uses lgpio, with the kernel's time stamps, on the right chip.",
        )
    try:
        # lgpio makes a FIFO where it is imported, and must not share a running hub's.
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            factory = pi_pins.open_factory()
    except HubError as error:
        yield trouble(topic, error, matters=bool(wires))
        return
    yield ok(topic, f"The header opens through {type(factory).__name__}.")
    if wires and may_claim:
        yield from _trial(topic, GpioBackend(wires), wires)


def chips(table: Layout) -> Iterator[Finding]:
    """Only reads, so it is safe beside a running hub."""
    topic = "I²C"
    pads = [pad for pad in table.pads if pad.address is not None]
    if not pads and not pi_model():
        return
    try:
        found = chip.find_chips()
    except HubError as error:
        yield trouble(topic, error, matters=bool(pads))
        return
    answering = ", ".join(map(chip_source, found)) or "no MPR121"
    yield ok(topic, f"The bus is on, with {answering}.")
    for address in sorted({pad.address for pad in pads if pad.address} - set(found)):
        yield trouble(topic, chip.no_answer(address))
    if names := [pad.name for pad in pads if not calibrated(pad)]:
        yield trouble(topic, f"No calibration for pad {', '.join(names)}; open set-up (/setup).")


def boards(table: Layout, may_open: bool) -> Iterator[Finding]:
    topic = "Arduino"
    wires = [wire for wire in table.wires if wire.board is not None]
    if table.pads and not wires:
        return  # opening a port restarts whatever is on it, so that needs a reason
    yield from (note(topic, _PORT_GRABBERS[name]) for name in _running(list(_PORT_GRABBERS)))
    if not may_open:
        return
    if wires:
        yield from _trial(topic, BoardsBackend(table.boards, wires), wires)
        return
    found = finding.survey([board.port for board in table.boards if board.port])
    for board in found:
        if board.problem:
            yield note(topic, board.problem)
        else:
            yield ok(topic, f"{board.port}: {board.model}, id {board.id}, with the right sketch.")
    if not found:
        yield note(topic, "None is plugged in; if one is, try a USB cable that carries data.")


def permissions(table: Layout, account: Account) -> Iterator[Finding]:
    named = [board.port for board in table.boards if board.port]
    devices = {
        "gpio": sorted(DEVICES.glob("gpiochip[0-9]*")),
        "i2c": [Path(chip.DEVICE)],
        "dialout": [Path(port) for port in finding.known_ports(named)],
    }
    needed = {
        "gpio" if wire.source == PI else "i2c" if wire.address else "dialout"
        for wire in table.wires
    }
    for group, paths in devices.items():
        present = [path for path in paths if path.exists()]
        if shut := [str(path) for path in present if not account.may_use(path)]:
            yield trouble(
                "Permissions",
                f"The user {account.name} may not use {', '.join(shut)}; "
                f"run `sudo adduser {account.name} {group}`, and restart the computer.",
                matters=group in needed,
            )
        elif present:
            yield ok("Permissions", f"The user {account.name} may use the {group} devices.")


def _running(programs: Sequence[str]) -> list[str]:
    names = set()
    for file in PROCESSES.glob("[0-9]*/comm"):
        try:
            names.add(file.read_text(errors="replace").strip())
        except OSError:  # it has just ended
            continue
    return [program for program in programs if program in names]


def _trial(topic: str, backend: Backend, wires: Sequence[Wire]) -> Iterator[Finding]:
    """Starts a backend as the hub would, and takes each source's first word."""
    news = threading.Event()
    first: dict[str, Snapshot | Lost] = {}
    deadline = time.monotonic() + TRIAL_S
    with closing(backend):
        try:
            backend.start(news.set)
        except HubError as error:
            yield trouble(topic, error)
            return
        while True:
            news.clear()
            for report in backend.drain(time.monotonic_ns()):
                if isinstance(report, Snapshot | Lost):
                    first.setdefault(report.source, report)
            if len(first) == len(backend.sources) or not news.wait(deadline - time.monotonic()):
                break
    for source in backend.sources:
        word = first.get(source, Lost(source, f"The {source} does not answer; plug it in again."))
        if isinstance(word, Lost):
            yield trouble(topic, word.message)
        else:
            channels = [wire.channel for wire in wires if wire.source == source]
            on = [channel for channel in channels if word.levels.get(channel)]
            where = "the Pi" if source == PI else source
            state = f"Covered or pressed now: {', '.join(on) or 'none'}."
            yield ok(topic, f"Every wire on {where} can be read. {state}")
