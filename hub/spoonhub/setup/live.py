"""The live view: each pad and button as a game would read it, and every raw input."""

from spoonhub.data.layout import Layout, Wire
from spoonhub.sensors.analogue import AnaloguePad, calibrated
from spoonhub.setup import words
from spoonhub.setup.guide import Guide
from spoonhub.setup.inputs import InputLevels, input_of

_STATES = {"pad": ("Empty", "Spoon"), "button": ("Up", "Pressed")}


class LiveView:
    """What set-up's list shows, kept up to date from the probe's levels."""

    def __init__(self) -> None:
        self._levels: InputLevels = {}
        self._analogue: dict[Wire, AnaloguePad] = {}

    def feed(self, layout: Layout, levels: InputLevels, now_ns: int) -> None:
        self._levels, before, self._analogue = levels, self._analogue, {}
        for wire in filter(calibrated, layout.pads):
            if (reading := levels.get(input_of(wire))) is None:
                continue
            if pad := before.get(wire):
                pad.read(reading, now_ns)
            else:
                pad = AnaloguePad(wire.empty or 0, wire.covered or 0)
                pad.resume(reading, now_ns)
            self._analogue[wire] = pad

    def wires(self, guide: Guide) -> list[dict[str, object]]:
        kept = guide.layout.wires
        return [self._wire(wire) | {"removed": wire not in kept} for wire in guide.listed]

    def inputs(self) -> list[dict[str, object]]:
        devices: dict[str, list[dict[str, object]]] = {}
        for each, level in self._levels.items():
            value = str(level) if each.analogue else "high" if level else "low"
            devices.setdefault(each.device, []).append({"label": each.label, "value": value})
        return [{"device": device, "pins": pins} for device, pins in devices.items()]

    def _wire(self, wire: Wire) -> dict[str, object]:
        level, on = self._levels.get(input_of(wire)), None
        if wire in self._analogue:
            on = self._analogue[wire].present
        elif level is not None and not input_of(wire).analogue:
            on = bool(level) == wire.on_when_high
        unknown = "Not found" if level is None else "Needs Redo"
        return {
            "channel": wire.channel,
            "title": words.title(wire),
            "wiring": words.wiring(wire),
            "colour": wire.colour,
            "on": on,
            "state": unknown if on is None else _STATES[wire.kind][on],
        }
