"""Brings a table file's text in line with a layout, and leaves the rest as it was typed.

It is edited a block at a time, because in a whole document tomlkit gives the comment above a
header to the table before, and would move or delete it with that table.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import tomlkit

from spoonhub.config.tablefile import keys_of
from spoonhub.data.decoding import plain_toml
from spoonhub.data.layout import Board, Layout, Wire

PREFACE = "# Written by guided set-up, which keeps your own edits and comments.\n"
_HEADER = r"""[ \t]*\[\[?[ \t]*["']?(\w+)["']?[ \t]*\]\]?"""
_BLOCK = re.compile(rf"^(?:[ \t]*#.*\n)*{_HEADER}", re.MULTILINE)
_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|(#.*)""")  # but not inside text


def rewrite(text: str, before: Layout, after: Layout) -> str:
    """`before` is what the text means now. In `after`, new entries follow the old."""
    if before == after:
        return text
    blocks = _blocks((plain_toml(text) or PREFACE).rstrip("\n") + "\n")
    for kind, old, new in (
        ("board", before.boards, after.boards),
        ("pad", before.pads, after.pads),
        ("button", before.buttons, after.buttons),
    ):
        if old != new:
            blocks = _edit(_spelt_out(blocks, kind), kind, old, new)
    return "".join(blocks).strip("\n") + "\n"


def _blocks(text: str) -> list[str]:
    """What precedes the first header, then each table with the comments right above it."""
    starts = [0, *(match.start() for match in _BLOCK.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(starts)]


def _is(kind: str, block: str) -> bool:
    match = _BLOCK.match(block)
    return bool(match and match[1].lower() == kind)


def _spelt_out(blocks: list[str], kind: str) -> list[str]:
    """With `[[kind]]` blocks in place of a lone `[kind]` or of `kind = [{…}, {…}]`."""
    top = tomlkit.parse(blocks[0])
    key = next((key for key in top if key.lower() == kind), None)
    if key is None:
        header = re.compile(f"^{_HEADER}", re.MULTILINE)
        return [header.sub(r"[[\1]]", each, 1) if _is(kind, each) else each for each in blocks]
    tables = top.unwrap()[key]
    del top[key]
    kept = top.as_string()
    comments = [each for each in _COMMENT.findall(blocks[0]) if each and each not in kept]
    listed = [_block(kind, each) for each in (tables if isinstance(tables, list) else [tables])]
    return [kept, *blocks[1:], "".join(f"\n{comment}\n" for comment in comments), *listed]


def _edit(
    blocks: list[str], kind: str, old: Sequence[Board | Wire], new: Sequence[Board | Wire]
) -> list[str]:
    blocks, wanted = list(blocks), {entry.name: entry for entry in new}
    places = [at for at, block in enumerate(blocks) if _is(kind, block)]
    # A person's "[[Pad]]" and our "[[pad]]" would be two different lists.
    spelling = _BLOCK.findall(blocks[places[0]])[0] if places else kind
    for at, entry in zip(places, old, strict=True):
        if (now := wanted.pop(entry.name, None)) is None:
            comments = re.findall(r"^[ \t]*#.*\n", blocks[at], re.MULTILINE)
            blocks[at] = "".join([*comments, "\n"]) if comments else ""
        elif now != entry:
            blocks[at] = _changed(blocks[at], _keys(entry), _keys(now))
    end = places[-1] + 1 if places else len(blocks)
    for entry in wanted.values():
        gap = "" if "".join(blocks[:end]).endswith("\n\n") else "\n"
        blocks[end - 1] += gap
        blocks.insert(end, _block(spelling, _keys(entry)))
        end += 1
    return blocks


def _changed(block: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    document: Any = tomlkit.parse(block.rstrip("\n") + "\n")
    table = next(iter(document.values()))[0]
    typed = {key.strip().lower().replace("color", "colour"): key for key in table}
    for key in old | new:
        if key not in new:
            table.pop(typed.get(key, key), None)
        elif new[key] != old.get(key):
            table[typed.get(key, key)] = new[key]
    return f"{document.as_string().rstrip()}\n\n"


def _block(kind: str, keys: dict[str, Any]) -> str:
    return f"[[{kind}]]\n{tomlkit.dumps(keys)}\n"


def _keys(entry: Board | Wire) -> dict[str, Any]:
    keys = keys_of(entry)
    if "address" in keys:
        keys["address"] = tomlkit.value(f"0x{keys['address']:02X}")
    return keys
