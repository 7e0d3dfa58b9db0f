"""Opens a data folder's journal: a newer one is left alone, a damaged one is set aside."""

import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from spoonhub.data.errors import HubError, Unavailable
from spoonhub.journal import backups, rescue
from spoonhub.journal.guarded import GuardedJournal
from spoonhub.journal.schema import FORMAT
from spoonhub.journal.store import HEADER_BYTES, Damaged, Journal, connect, is_damage

JOURNAL_FILE = "journal.sqlite3"
# A larger one would slow the start, and is checked by its next backup instead.
CHECKED_AT_START_BYTES = 8_000_000
_SQLITE_MAGIC = b"SQLite format 3\0"
log = logging.getLogger(__name__)


def open_journal(
    folder: Path, claim_folder: Callable[[], None] = lambda: None
) -> tuple[GuardedJournal, Path | None]:
    """The journal, and where a damaged one was put. The caller holds the folder's lock."""
    path, aside = folder / JOURNAL_FILE, None
    try:
        if _damaged(path):
            if rescue.has_wal(path):
                rescue.add_wal_to_backup(path)
            aside = rescue.set_aside(path)
            log.warning("The journal was damaged and is kept as %s; a new one is started.", aside)
        if not path.exists():
            backups.put_on_offer(folder)
        journal = GuardedJournal(path, claim_folder)
        if aside or (backups.offers(folder) and not journal.version()):
            backups.leave_room(journal, folder)
    except (OSError, sqlite3.Error) as error:
        raise Unavailable(
            f"{path} cannot be opened ({error}); free some space, or make the folder writable.",
            "storage",
        ) from None
    return journal, aside


def read_journal(folder: Path) -> Journal:
    """For reading only, also while a hub is running."""
    path = folder / JOURNAL_FILE
    if not path.is_file():
        raise HubError(f"{folder} holds no journal; give the hub's folder with --data.")
    try:
        # Or SQLite would make a -wal, which a full or read-only disk does not allow.
        mode = "ro" if rescue.has_wal(path.resolve()) else "ro&immutable=1"
        return Journal(_checked_format(path, mode))
    except (OSError, sqlite3.Error) as error:
        raise Unavailable(
            f"{path} cannot be read ({error}); run this as its owner, or see `spoons doctor`."
        ) from None


def _checked_format(path: Path, mode: str = "ro") -> sqlite3.Connection:
    # The header first, since even reading through SQLite leaves files beside the journal.
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
    if header.startswith(_SQLITE_MAGIC):
        _refuse_newer(path, int.from_bytes(header[60:64]))
    db = connect(path, mode)
    try:
        _refuse_newer(path, db.execute("PRAGMA user_version").fetchone()[0])
    except BaseException:
        db.close()
        raise
    return db


def _refuse_newer(path: Path, format_version: int) -> None:
    if format_version > FORMAT:
        raise HubError(
            f"{path} was written by a newer Spoonhub (format {format_version}, and this one reads "
            f"{FORMAT}), so it is left untouched; upgrade this hub.",
            "newer_journal",
        )


def _damaged(path: Path) -> bool:
    if not path.exists():
        return rescue.has_wal(path)
    if backups.damage_flag(path.parent).exists():
        return True
    # A blank file was cut off while it was being made, unless something shows it once held more.
    held_more = backups.backup_file(path.parent).exists() or rescue.has_wal(path)
    if path.stat().st_size == 0:
        return held_more
    try:
        with closing(_checked_format(path)) as db:
            if db.execute("PRAGMA user_version").fetchone()[0] == 0:
                return held_more
            journal = Journal(db)
            if path.stat().st_size <= CHECKED_AT_START_BYTES:
                journal.verify()
            journal.current()
            # SQLite drops a damaged tail of its log without a word, and scores with it.
            return journal.version() < backups.backed_up_version(path.parent)
    except Damaged:
        return True
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        return True
