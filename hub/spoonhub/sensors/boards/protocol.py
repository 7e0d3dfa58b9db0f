"""The hub's side of the line protocol, which firmware/README.md describes."""

import re
from binascii import crc_hqx
from collections.abc import Collection

from msgspec import Struct

from spoonhub.sensors.boards.models import model_named

VERSION = 1  # of the boards that stamp in an interrupt
SAMPLED_VERSION = 2  # the same, but each numbered line ends in its stamp's doubt
BAUD = 115_200
MAX_LINE = 200
HELLO = b"hello\n"

_FRAME = re.compile(rb"([ -~]+) \*([0-9A-F]{4})\r?")
_VERSION = re.compile(r"spoonhub (\d{1,5})\b")
_PIN = r"A?\d{1,2}(?:/A?\d{1,2})?"
_GREETING = re.compile(rf"spoonhub (\d+) ([\w-]{{1,20}}) ([0-9a-f]{{8}}|none) ({_PIN}(?:,{_PIN})*)")
_PONG = re.compile(r"pong (\w{4}) (\d{1,10})")
_LEVELS = re.compile(r"(state|edge|bounce) (\d{1,10}) (\d{1,10}) ([01.]+)(?: (\d{1,10}))?")

Pin = int | str


class Greeting(Struct, frozen=True):
    """A board's account of itself."""

    model: str
    id: str | None
    pins: tuple[tuple[Pin, ...], ...]  # each column's spellings, the usual one first
    version: int = VERSION

    @property
    def usual_pins(self) -> tuple[Pin, ...]:
        return tuple(spellings[0] for spellings in self.pins)

    def wire_ns(self, size: int) -> int:
        """The least time in which a line of that many bytes can cross the serial wire."""
        # A byte takes 85 to 87 µs at a board's real rate.
        return (size - 1) * 84_000 if model_named(self.model).serial_wire else 0


class OtherVersion(Struct, frozen=True):
    """The greeting of a sketch whose protocol this hub does not speak."""

    version: int


class Pong(Struct, frozen=True):
    """The answer to a ping, with the time at which the board read it."""

    token: str
    micros: int
    size: int  # of its line, in bytes


class Levels(Struct, frozen=True):
    """A numbered line: what some pins read at a time of the board's."""

    kind: str  # state, edge or bounce
    sequence: int
    micros: int
    columns: str
    doubt_us: int | None = None  # from a board that samples: the stamp's error, either way


Message = Greeting | OtherVersion | Pong | Levels


class LineReader:
    """Finds the sound lines in a stream of bytes. The sequence numbers tell of the rest."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[Message]:
        *lines, rest = (self._rest + data).split(b"\n")
        self._rest = rest[: MAX_LINE + 1]
        return [message for line in lines if (message := parse(line))]


def parse(line: bytes) -> Message | None:
    framed = _FRAME.fullmatch(line) if len(line) <= MAX_LINE else None
    if not framed or crc_hqx(framed[1], 0xFFFF) != int(framed[2], 16):
        return None
    text = framed[1].decode()
    if match := _LEVELS.fullmatch(text):
        doubt_us = int(match[5]) if match[5] else None
        return Levels(match[1], int(match[2]), int(match[3]), match[4], doubt_us)
    if match := _PONG.fullmatch(text):
        return Pong(match[1], int(match[2]), len(line) + 1)
    if (match := _VERSION.match(text)) and int(match[1]) not in (VERSION, SAMPLED_VERSION):
        return OtherVersion(int(match[1]))
    if match := _GREETING.fullmatch(text):
        version, model, board_id, columns = match.groups()
        pins = tuple(_spellings(column, model) for column in columns.split(","))
        return Greeting(model, None if board_id == "none" else board_id, pins, int(version))
    return None


def _spellings(column: str, model: str) -> tuple[Pin, ...]:
    names = [int(name) if name.isdigit() else name for name in column.split("/")]
    return (*(f"{prefix}{names[0]}" for prefix in model_named(model).pin_prefixes), *names)


def ping(token: str) -> bytes:
    return f"ping {token}\n".encode()


def give_id(board_id: str) -> bytes:
    return f"id {board_id}\n".encode()


def watch(columns: Collection[int], width: int) -> bytes:
    marks = "".join("1" if column in columns else "." for column in range(width))
    return f"watch {marks}\n".encode()
