"""The driver for switches and buttons on the Pi's own pins."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path

from msgspec.structs import replace

from spoonhub.data.diagnoses import Diagnosis, note, ok, trouble
from spoonhub.data.errors import HubError
from spoonhub.data.layout import Layout, Wire
from spoonhub.sensors.driver import SWITCHES, PadKeys, Survey, Visit, Watch, bare_pin, pin_number
from spoonhub.sensors.gpio import GpioBackend
from spoonhub.sensors.pi_pins import open_factory
from spoonhub.sensors.trial import trial

SENSORS, PAD_KEYS, ANALOGUE, GROUP = SWITCHES, PadKeys, False, "gpio"
# With SPI off, 7 to 11 are free too. 0 to 3, 14 and 15 belong to the HAT, I²C and the console.
PINS = (*range(4, 14), *range(16, 28))


def plug(wire: Wire, keys: object, where: str) -> Wire:
    number = pin_number(wire.pin, "GPIO|BCM|GP")
    if number is None:
        raise HubError(
            f'{where}: "{wire.pin}" is no Pi pin; give its BCM number, such as 17 or "GPIO17", '
            'or add board = "…" for an Arduino pin.'
        )
    if number not in PINS:
        cause = "is reserved for another job" if number <= max(PINS) else "does not exist"
        raise HubError(f"{where}: Pi pin {number} {cause}; use BCM 4 to 13 or 16 to 27.")
    return replace(wire, pin=number)


def label(pin: int | str) -> str:
    return f"GPIO{pin}"


def backend(layout: Layout, wires: Sequence[Wire]) -> GpioBackend:
    return GpioBackend(wires)


def probe(layout: Layout, survey: Survey, watch: Watch) -> None:
    try:
        open_factory()
    except HubError as error:
        survey.absent.append(str(error))
        return
    busy = []
    for wire in map(bare_pin, PINS):  # one backend each, as SPI or a fan may hold some
        try:
            watch(GpioBackend([wire]), [wire])
        except HubError:
            busy.append(label(wire.pin))
    if len(busy) < len(PINS):
        survey.found.append("The Pi’s pins")
    if busy:
        survey.absent.append(
            f"Something else is using the Pi’s {', '.join(busy)}; stop it, or use other pins."
        )


def diagnose(visit: Visit, wires: Sequence[Wire]) -> Iterator[Diagnosis]:
    topic = "Pi pins"
    if not wires and not visit.on_a_pi:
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
            factory = open_factory()
    except HubError as error:
        yield trouble(topic, error, matters=bool(wires))
        return
    yield ok(topic, f"The header opens through {type(factory).__name__}.")
    if wires and visit.may_claim:
        yield from trial(topic, GpioBackend(wires), wires)


def devices(layout: Layout, dev: Path) -> list[Path]:
    return sorted(dev.glob("gpiochip[0-9]*"))
