"""The places that a pad or button can be plugged into."""

from collections.abc import Mapping

from msgspec import Struct

from spoonhub.data.layout import Wire, chip_source
from spoonhub.sensors.real import DRIVERS


class Input(Struct, frozen=True):
    """One pin of the Pi, of a board or of a chip."""

    driver: str
    pin: int | str
    board: str | None = None
    address: int | None = None

    @property
    def analogue(self) -> bool:
        return DRIVERS[self.driver].ANALOGUE

    @property
    def device(self) -> str:
        if self.address is not None:
            return chip_source(self.driver, self.address)
        return "Pi" if self.board is None else f"Arduino “{self.board}”"

    @property
    def label(self) -> str:
        return DRIVERS[self.driver].label(self.pin)

    @property
    def place(self) -> str:
        return f"{self.device} pin {self.label}"


# 0 or 1 for a pin, the raw reading for an electrode. What cannot be read now is left out.
InputLevels = Mapping[Input, int]


def input_of(wire: Wire) -> Input:
    return Input(wire.driver, wire.pin, wire.board, wire.address)
