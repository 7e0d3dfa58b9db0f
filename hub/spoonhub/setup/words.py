"""What set-up calls things, and why it refuses one: always with something to try."""

from collections.abc import Sequence

from spoonhub.data.layout import GO, Output, Wire
from spoonhub.data.phrases import listed
from spoonhub.sensors.real import SENSORS
from spoonhub.setup.inputs import Input, input_of

NOT_EMPTY = "The pad was not empty at the start. Take everything off it, and keep your hands away."
MOST_LISTED = 4


def called(kind: str, name: str) -> str:
    if kind == "pad":
        return f"pad {name}"
    return "the Go button" if name == GO else f"the {name} button"


def title(wire: Wire) -> str:
    bare = called(wire.kind, wire.name).removeprefix("the ")
    return bare[0].upper() + bare[1:]


def wiring(wire: Wire) -> str:
    return f"{SENSORS.get(wire.sensor, 'push button')} on {input_of(wire).place}"


def kept(output: Output) -> str:
    return f"Output {output.name} stays on Pi pin GPIO{output.pin}, which set-up leaves alone."


def nothing(is_pad: bool, capacitive: bool) -> str:
    if not is_pad:
        return (
            "No press was felt. Hold the button down for a whole second, and check that one of "
            "its wires goes to a pin and the other to GND."
        )
    return (
        "No spoon was felt. Check that one wire goes to a pin and the other to GND. "
        "On contacts, bare metal must touch both sides. Over a reed switch, move the magnet closer."
    ) + (" On a capacitive pad, use thinner tape or a bigger spoon." if capacitive else "")


def weak(found: Input, signal: int, needed: int) -> str:
    return (
        f"The signal on {found.place} is too weak: {signal}, where {needed} is needed. "
        "Use thinner tape, a shorter wire or a bigger spoon, and check the grounded strip’s wire."
    )


def noisy(found: Input) -> str:
    return (
        f"The signal on {found.place} is too unsteady. Keep hands and chargers away from the pad, "
        "and tape its wire down."
    )


def flickers(found: Input) -> str:
    return (
        f"The signal on {found.place} is too weak: it keeps flickering. "
        "Clean the contacts or move the magnet closer, and tighten the wires."
    )


def several(moved: Sequence[Input]) -> str:
    places = [each.place for each in moved[:MOST_LISTED]]
    if len(moved) > MOST_LISTED:
        places.append("more")
    return (
        f"Several inputs changed at once: {listed(places)}. Do one at a time, with hands off the "
        "rest. If you did, move the pads further apart and see that their wires do not touch."
    )


def taken(wire: Wire) -> str:
    return (
        f"That is {called(wire.kind, wire.name)} already. Use another one, or go back to the list "
        "and remove it first."
    )


def stuck(found: Input, is_pad: bool) -> str:
    felt = "the spoon leave" if is_pad else "the button come back up"
    return f"{found.place} never felt {felt}. Look for a loose wire, or for two that touch."
