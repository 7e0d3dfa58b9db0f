"""Typed decoding of what people write, with errors that name the place and the likely word."""

import math
import re
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import charset_normalizer
import msgspec
import tomli

from spoonhub.data.errors import HubError, likely

T = TypeVar("T")
MAX_FILE_BYTES = 8_000_000
_TYPE_WORDS = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table of keys",
    "null": "nothing",
}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Text and comments, which no repair touches. A quote left open takes the rest of its line.
_AS_TYPED = re.compile(
    r"""( \#.* | "{3}(?s:\\.|[^\\])*?(?:"{3,5}|\\?\Z) | '{3}(?s:.)*?(?:'{3,5}|\Z)
        | (?: "(?:\\.|[^"\\\n])*+" | '[^'\n]*' ) (?![ \t]*\w)  # else that quote was in a comment
        | ["“”„].*?(?:["“”](?=\s*(?:[,.=\]}\#]|$))|$) | ['‘’].*?(?:['‘’](?=\s*(?:[,.=\]}\#]|$))|$)
    )""",
    re.VERBOSE | re.MULTILINE,
)
# What word processors and phones put in place of plain quotes and spaces.
_QUOTES = str.maketrans("“”„‘’", '"""\'\'')
_SPACES = str.maketrans("\u00a0\u202f\u3000", "   ", "\u200b\ufeff\x1a")
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # copied along from a manual
# pin = GPIO17, sensor = Reed
_BARE_WORD = re.compile(r"(=[ \t]*)(?!(?:true|false|inf|nan)\b)([^\W\d]\w*)(?=[ \t]*(?:[\n,}]|\Z))")
# A parser's memory grows with the square of a key's parts, and Python cannot print a huge number.
_TOO_LONG = re.compile(r"\w{100}|(?:\.[ \t]*[\w-]++[ \t]*){10}")


def read_text(path: Path) -> str:
    """A file's text, in any encoding and line ending that a common editor saves."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise HubError(f"{path} cannot be read ({error.strerror}); check the path.") from None
    if len(raw) > MAX_FILE_BYTES:
        raise HubError(f"{path} is too big to be the file meant; check the path.")
    # The first that fits, however odd it looks: a short file with a few accents looks very odd.
    fits = charset_normalizer.from_bytes(raw, threshold=math.inf, cp_isolation=_ENCODINGS)
    text = min(fits, key=lambda fit: _ENCODINGS.index(fit.encoding), default=None)
    if text is None:
        raise HubError(f"{path} is not plain text; save it as UTF-8.")
    return re.sub(r"\r\r?\n?", "\n", str(text))


def plain_toml(text: str) -> str:
    """The text with its quotes straightened or added. Each repair is of something invalid."""
    pieces = _AS_TYPED.split(text)
    pieces[::2] = [
        _BARE_WORD.sub(r'\1"\2"', _FENCE.sub("", code.translate(_SPACES))) for code in pieces[::2]
    ]
    pieces[1::2] = map(_straightened, pieces[1::2])
    return "".join(pieces)


def _straightened(quoted: str) -> str:
    if quoted.startswith("#") or len(quoted) == 1:
        return quoted
    return quoted[0].translate(_QUOTES) + quoted[1:-1] + quoted[-1].translate(_QUOTES)


def parse_toml(text: str, where: str) -> dict[str, Any]:
    text = plain_toml(text)
    bare = _AS_TYPED.sub(lambda quoted: "_" + "\n" * quoted[0].count("\n"), text)
    if long := _TOO_LONG.search(bare):
        line = bare.count("\n", 0, long.start()) + 1
        raise HubError(f"{where}, line {line}: a key or number is far too long; correct it.")
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        raise HubError(
            f"{where} is not valid TOML: {error}; check the spelling there, "
            "and that text has quotes around it."
        ) from None


def decode(value: object, kind: type[T], where: str, *, strict: bool = True) -> T:
    """`value` as the Struct `kind`. Unless strict, keys have any case and "17" is a number."""
    if isinstance(value, dict):
        known = _keys(kind)  # type: ignore[arg-type]
        if not strict:
            value = fold_keys(value, where)
        for key in value:
            if key not in known:
                fix = likely(key, known) if known else "leave it out."
                raise HubError(f'{where}: unknown key "{key[:40]}"; {fix}', "unknown_key")
    try:
        return msgspec.convert(value, kind, strict=strict)
    except msgspec.ValidationError as error:
        raise HubError(f"{where}: {_in_words(str(error))}.", "bad_value") from None


@cache  # msgspec works out every annotation each time that it is asked
def _keys(kind: type[msgspec.Struct]) -> tuple[str, ...]:
    return tuple(field.encode_name for field in msgspec.structs.fields(kind))


def fold_keys(table: dict[str, Any], where: str) -> dict[str, Any]:
    folded = {re.sub(r"[ -]", "_", key.strip().lower()): value for key, value in table.items()}
    if len(folded) < len(table):
        raise HubError(f"{where}: a key is given twice, in different spellings; keep one.")
    return folded


def _in_words(message: str) -> str:
    message, _, place = message.partition(" - at ")

    def words(match: re.Match[str]) -> str:
        names = match[1].split(" | ")
        if not all(name in _TYPE_WORDS for name in names):
            return f'"{match[1]}"'
        return " or ".join(_TYPE_WORDS[name] for name in names if name != "null") or "nothing"

    message = re.sub(r"Object missing required field `(.*?)`", r'"\1" is missing; add it', message)
    message = re.sub(r"`(.*?)`", words, message).replace("Expected", "should be")
    message = message.replace(", got", ", not").replace(">=", "of at least")
    message = message.replace("whole number, not a number", "whole number")
    message = message.replace("<=", "of at most").replace("Invalid enum value", "cannot be")
    return f'"{place.strip("`$.")}" {message}' if place else message
