"""What is wired to the table: the meaning of a table file."""

from typing import Literal

from msgspec import Struct

from spoonhub.data.signals import MS

PI = "pi"
GO = "go"
# With SPI off, 7 to 11 are free too. 0 to 3, 14 and 15 belong to the HAT, I²C and the console.
PI_PINS = (*range(4, 14), *range(16, 28))
MPR121_ADDRESSES = range(0x5A, 0x5E)
MPR121_ELECTRODES = range(12)

# How far a stamp may be from the true moment, by the nature of the sensor.
SENSOR_ERROR_NS = {
    "contact": 1 * MS,
    "reed": 2 * MS,
    "hall": 2 * MS,
    "touch": 220 * MS,  # a TTP223 left alone drops into its slow, low-power mode
    "mpr121": 4 * MS,
    "button": 1 * MS,
}


class Timing(Struct, frozen=True):
    """The times by which the referee reads this table. Saved."""

    settle_ms: int = 2000
    wobble_ms: int = 300
    earliest_grab_ms: int = 2000


class Board(Struct, frozen=True):
    """An Arduino. With neither port nor id, it is whichever one nothing else claims. Saved."""

    name: str
    port: str | None = None
    id: str | None = None

    @property
    def source(self) -> str:
        return board_source(self.name)


class Wire(Struct, frozen=True):
    """A pad or a button, and where it is plugged in. Saved."""

    kind: Literal["pad", "button"]
    name: str
    pin: int | str  # BCM number, MPR121 electrode, or an Arduino's number or "A0"
    sensor: str = "reed"
    board: str | None = None
    invert: bool = False
    address: int | None = None  # this and the two readings are an MPR121 pad's
    empty: int | None = None
    covered: int | None = None

    @property
    def channel(self) -> str:
        return f"{self.kind} {self.name}"

    @property
    def source(self) -> str:
        if self.address is not None:
            return chip_source(self.address)
        return PI if self.board is None else board_source(self.board)

    @property
    def on_when_high(self) -> bool:
        return (self.sensor == "touch") != self.invert

    @property
    def error_ns(self) -> int:
        return SENSOR_ERROR_NS[self.sensor]


class Layout(Struct, frozen=True):
    """Every board, pad and button of a table. Saved, with each round's recording."""

    timing: Timing = Timing()
    boards: tuple[Board, ...] = ()
    pads: tuple[Wire, ...] = ()
    buttons: tuple[Wire, ...] = ()

    @property
    def wires(self) -> tuple[Wire, ...]:
        return self.pads + self.buttons

    @property
    def seats(self) -> tuple[str, ...]:
        return tuple(button.name for button in self.buttons if button.name != GO)


def board_source(name: str) -> str:
    return f"board {name}"


def chip_source(address: int) -> str:
    return f"MPR121 0x{address:02X}"
