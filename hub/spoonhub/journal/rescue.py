"""Getting the games out of a journal whose files were deleted, replaced or cut short.

SQLite keeps the newest commits in a `-wal` file beside the journal, as whole pages. A backup is a
copy page for page, so the `-wal` laid over the last backup is the whole journal again.
"""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from spoonhub.data.errors import Unavailable
from spoonhub.journal import backups
from spoonhub.journal.store import Journal, connect, connect_to_write


def wal_file(journal_file: Path) -> Path:
    return Path(f"{journal_file}-wal")


def has_wal(journal_file: Path) -> bool:
    wal = wal_file(journal_file)
    return wal.exists() and wal.stat().st_size > 0


def is_sound(db: sqlite3.Connection, least_version: int) -> bool:
    """Stricter than `Journal.verify`, since these pages may come from two different files."""
    with suppress(sqlite3.Error, Unavailable):
        if db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok":
            journal = Journal(db)
            journal.verify()
            return journal.version() >= least_version
    return False


@contextmanager
def wal_over_backup(journal_file: Path) -> Iterator[sqlite3.Connection]:
    """Works on copies, so that nothing is spoilt if the two do not fit."""
    folder = journal_file.parent
    with tempfile.TemporaryDirectory(dir=folder, prefix=".rescue-") as scratch:
        joined = Path(scratch, journal_file.name)
        if backups.backup_file(folder).exists():
            shutil.copyfile(backups.backup_file(folder), joined)
        else:  # a young journal is a blank one and its -wal
            Journal(connect_to_write(joined)).close()
        if has_wal(journal_file):
            shutil.copyfile(wal_file(journal_file), wal_file(joined))
        with closing(connect(joined)) as db:
            yield db


def add_wal_to_backup(journal_file: Path) -> None:
    """So that the backup on offer has the last rounds too, if they can be read."""
    folder = journal_file.parent
    backup = backups.backup_file(folder)
    with wal_over_backup(journal_file) as db:
        if is_sound(db, backups.backed_up_version(folder) + 1):
            if backup.exists():
                backup.rename(backups.unused(folder, "backup-{}.older"))
            backups.copy(db, backup)


def set_aside(journal_file: Path) -> Path | None:
    """Rename what is left of the journal, and return the new name of its main part."""
    aside, kept = backups.unused(journal_file.parent, "damaged-{}.sqlite3"), None
    # The -wal goes before the journal: SQLite deletes one that it finds alone.
    for ending in ("-shm", "-wal", ""):
        if (part := Path(f"{journal_file}{ending}")).exists():
            kept = part.rename(f"{aside}{ending}")
    backups.damage_flag(journal_file.parent).unlink(missing_ok=True)
    return kept
