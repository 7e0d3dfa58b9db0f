"""Reads a table file, as people really type it, into a checked `Layout`."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from spoonhub.data import layout
from spoonhub.data.decoding import decode, parse_toml, read_text
from spoonhub.data.errors import HubError, likely
from spoonhub.data.layout import Board, Layout, Timing, Wire

SENSORS = ("contact", "reed", "hall", "touch", "mpr121")
MAX_NAME = 40
_LAST_BOARD_PIN = 69  # a Mega's A15
Tables = list[dict[str, Any]] | dict[str, Any]  # [pad] is as good as [[pad]] when there is one
Reading = Annotated[int, Meta(ge=0, le=1023)]


class _File(Struct):
    timing: dict[str, Any] = {}
    board: Tables = []
    pad: Tables = []
    button: Tables = []


class _Timing(Struct):
    settle_ms: Annotated[int, Meta(ge=0, le=60_000)] = Timing().settle_ms
    wobble_ms: Annotated[int, Meta(ge=1, le=10_000)] = Timing().wobble_ms
    earliest_grab_ms: Annotated[int, Meta(ge=0, le=60_000)] = Timing().earliest_grab_ms


class _Board(Struct):
    name: str | int
    port: str | None = None
    id: str | int | None = None


class _Button(Struct):
    name: str | int
    pin: int | str
    board: str | int | None = None
    invert: bool = False


class _Pad(_Button, kw_only=True):
    sensor: str
    address: int | str | None = None
    empty: Reading | None = None
    covered: Reading | None = None


def load(path: Path) -> Layout:
    return loads(read_text(path), str(path))


def loads(text: str, where: str) -> Layout:
    return from_tables(parse_toml(text, where), where)


def from_tables(tables: dict[str, Any], where: str) -> Layout:
    file = decode(tables, _File, where, strict=False)
    timing = decode(file.timing, _Timing, f"{where}, [timing]", strict=False)
    boards = tuple(_board(table, place) for table, place in _each(file.board, "board", where))
    table = Layout(
        Timing(timing.settle_ms, timing.wobble_ms, timing.earliest_grab_ms),
        boards,
        tuple(_wire("pad", *each, boards) for each in _each(file.pad, "pad", where)),
        tuple(_wire("button", *each, boards) for each in _each(file.button, "button", where)),
    )
    _refuse_repeats(table, where)
    return table


def _each(tables: Tables, kind: str, where: str) -> Iterable[tuple[dict[str, Any], str]]:
    for number, table in enumerate([tables] if isinstance(tables, dict) else tables, 1):
        named = f' ("{table["name"]}")' if "name" in table else ""
        yield table, f"{where}, [[{kind}]] number {number}{named}"


def _name(value: str | int, where: str) -> str:
    name = unicodedata.normalize("NFC", str(value).strip())
    if not 1 <= len(name) <= MAX_NAME:
        raise HubError(f"{where}: a name needs 1 to {MAX_NAME} characters.")
    return name


def _board(table: dict[str, Any], where: str) -> Board:
    board = decode(table, _Board, where, strict=False)
    board_id = "" if board.id is None else str(board.id).strip().lower()
    return Board(_name(board.name, where), (board.port or "").strip() or None, board_id or None)


def _wire(
    kind: Literal["pad", "button"], table: dict[str, Any], where: str, boards: tuple[Board, ...]
) -> Wire:
    typed = decode(table, _Pad if kind == "pad" else _Button, where, strict=False)
    name, sensor = _name(typed.name, where), "button"
    if isinstance(typed, _Pad):
        sensor = typed.sensor.strip().lower()
        if sensor not in SENSORS:
            raise HubError(f'{where}: unknown sensor "{typed.sensor}"; {likely(sensor, SENSORS)}')
        if sensor == "mpr121":
            return _capacitive_pad(name, typed, where)
        if (typed.address, typed.empty, typed.covered) != (None, None, None):
            raise HubError(f"{where}: only an mpr121 pad has address, empty or covered; drop them.")
    elif name.lower() == layout.GO:
        name = layout.GO
    if typed.board is None:
        return Wire(kind, name, _pi_pin(typed.pin, where), sensor, None, typed.invert)
    board = _board_named(_name(typed.board, where), boards, where)
    return Wire(kind, name, _board_pin(typed.pin, where), sensor, board, typed.invert)


def _board_named(name: str, boards: tuple[Board, ...], where: str) -> str:
    names = {board.name.casefold(): board.name for board in boards}
    if name.casefold() not in names:
        fix = likely(name, names.values()) if names else "add a [[board]] with that name."
        raise HubError(f'{where}: there is no board "{name}"; {fix}')
    return names[name.casefold()]


def _number(pin: int | str, prefixes: str) -> int | None:
    match = re.fullmatch(rf"(?:{prefixes})?[ _]?([0-9]{{1,3}})", str(pin).strip(), re.IGNORECASE)
    return int(match[1]) if match else None


def _pi_pin(pin: int | str, where: str) -> int:
    number = _number(pin, "GPIO|BCM|GP")
    if number is None:
        raise HubError(
            f'{where}: "{pin}" is no Pi pin; give its BCM number, such as 17 or "GPIO17", '
            'or add board = "…" for an Arduino pin.'
        )
    if number not in layout.PI_PINS:
        cause = "is reserved for another job" if number <= max(layout.PI_PINS) else "does not exist"
        raise HubError(f"{where}: Pi pin {number} {cause}; use BCM 4 to 13 or 16 to 27.")
    return number


def _board_pin(pin: int | str, where: str) -> int | str:
    number = _number(pin, "D")
    if number is None and (analog := _number(pin, "A")) is not None and analog <= 15:
        return f"A{analog}"
    if number in (0, 1):
        raise HubError(f"{where}: pin {number} is reserved for the serial link; use 2 or higher.")
    if number is None or number > _LAST_BOARD_PIN:
        raise HubError(f'{where}: "{pin}" is no Arduino pin; write it like 2, "D2" or "A0".')
    return number


def _capacitive_pad(name: str, pad: _Pad, where: str) -> Wire:
    electrode = _number(pad.pin, "ELE|E")
    if electrode is None or electrode not in layout.MPR121_ELECTRODES:
        raise HubError(f'{where}: "{pad.pin}" is no MPR121 electrode; use pin 0 to 11.')
    if pad.board is not None or pad.invert:
        raise HubError(f"{where}: an mpr121 pad is on the Pi's I²C bus; drop board and invert.")
    spellings = {
        spelling: address
        for address in layout.MPR121_ADDRESSES
        for spelling in (str(address), f"{address:x}", hex(address))
    }
    address = spellings.get("5a" if pad.address is None else str(pad.address).strip().lower())
    if address is None:
        raise HubError(f"{where}: an MPR121 cannot have that address; use 0x5A to 0x5D.")
    return Wire("pad", name, electrode, "mpr121", None, False, address, pad.empty, pad.covered)


def _refuse_repeats(table: Layout, where: str) -> None:
    claims = [(board.source, "name", board.name.casefold(), "board") for board in table.boards]
    claims += [(board.source, "port", board.port, "") for board in table.boards if board.port]
    claims += [(board.source, "id", board.id, "") for board in table.boards if board.id]
    claims += [(wire.channel, "name", wire.name.casefold(), wire.kind) for wire in table.wires]
    claims += [(wire.channel, "pin", str(wire.pin), wire.source) for wire in table.wires]
    owners: dict[tuple[str, str, str], str] = {}
    for owner, what, value, scope in claims:
        if (what, value, scope) in owners:
            raise HubError(
                f"{where}: {what} {value} is used twice, by {owners[what, value, scope]} "
                f"and {owner}; give each its own."
            )
        owners[what, value, scope] = owner
