"""Reads the table file for set-up, and saves a draft into it."""

import os
from itertools import count
from pathlib import Path

from msgspec import Struct

from spoonhub.config import files, tablefile
from spoonhub.data.decoding import read_text
from spoonhub.data.errors import HubError, Unavailable
from spoonhub.data.layout import Layout
from spoonhub.setup.draft import Draft
from spoonhub.setup.rewriting import rewrite


class TableFile(Struct, frozen=True):
    """A table file as set-up finds it. One that is missing, or has a `mistake`, counts as empty."""

    text: str = ""
    layout: Layout = Layout()
    mistake: str = ""


def read(path: Path) -> TableFile:
    try:
        text = read_text(path) if os.path.lexists(path) else ""
        return TableFile(text, tablefile.loads(text, str(path)))
    except HubError as error:
        return TableFile(mistake=str(error).replace(str(path), path.name))


def save(path: Path, draft: Draft, may_replace: bool) -> Layout:
    """Returns what the file then says. If it fails, the file is as it was.

    A file with a mistake is kept aside, but only if `may_replace`: the family was told of it.
    """
    file = read(path)
    after = draft.over(file.layout)
    if file.mistake and (not may_replace or not after.wires):
        raise HubError(file.mistake)
    if after == file.layout:
        return after
    text = rewrite(file.text, file.layout, after)
    if tablefile.loads(text, str(path)) != after:
        raise HubError(f"Set-up cannot follow how {path} is laid out; move it away.")
    if not file.mistake:
        files.write_whole(path.resolve(), text.encode())
        return after
    aside = spare_name(path)
    try:
        path.rename(aside)  # not a copy, since the mistake may be that it cannot be read
    except OSError as error:
        raise Unavailable(f"{path} cannot be kept aside ({error.strerror}); move it.") from None
    try:
        files.write_whole(path, text.encode())
    except HubError:
        aside.rename(path)
        raise
    return after


def spare_name(path: Path) -> Path:
    """Where a file with a mistake would be kept."""
    names = (path.with_stem(f"{path.stem}-broken-{n}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))
