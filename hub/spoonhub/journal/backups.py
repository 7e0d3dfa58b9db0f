"""Automatic backups, and bringing one back after damage."""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from spoonhub.data.errors import Conflict, Unavailable
from spoonhub.journal import results
from spoonhub.journal.store import Damaged, Journal, connect

_COPIED = ("games", "entries", "scrambles", "marks", "settings")
_copying = threading.Lock()  # a backup and a rescue would share one draft


def backup_file(folder: Path) -> Path:
    return folder / "backup.sqlite3"


def damage_flag(folder: Path) -> Path:
    return folder / "journal-is-damaged"


def offers(folder: Path) -> list[Path]:
    return sorted(folder.glob("backup-*.offered"))


def unused(folder: Path, pattern: str) -> Path:
    stems = (Path(pattern.format(number)) for number in count(1))
    return next(folder / name for name in stems if not any(folder.glob(f"{name.stem}.*")))


def copy(source: sqlite3.Connection, target: Path) -> None:
    """Page for page, which `rescue` relies on. The target is replaced whole or not at all."""
    draft = target.with_suffix(".new")
    with _copying:
        try:
            draft.unlink(missing_ok=True)
            with closing(connect(draft)) as db:
                source.backup(db)
                db.execute("PRAGMA journal_mode = DELETE")  # one file, with no -wal of its own
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def back_up(journal_file: Path) -> None:
    """Replaces the last backup only with a whole one of a sound journal."""
    folder = journal_file.parent
    try:
        with closing(connect(journal_file, "ro")) as db:
            Journal(db).verify()
            copy(db, backup_file(folder))
    except Damaged:
        with suppress(OSError):
            damage_flag(folder).touch()
        raise
    except (OSError, sqlite3.Error) as error:
        raise Unavailable(
            f"The automatic backup failed ({error}); free some space on the hub's disk.", "backup"
        ) from None


def is_outrun(journal_file: Path) -> bool:
    """Whether SQLite has emptied the -wal into the journal since the last backup."""
    with suppress(OSError):
        return journal_file.stat().st_mtime > backup_file(journal_file.parent).stat().st_mtime
    return False


def backed_up_version(folder: Path) -> int:
    with suppress(sqlite3.Error, Unavailable), closing(connect(backup_file(folder), "ro")) as db:
        return Journal(db).version()
    return 0


def put_on_offer(folder: Path) -> None:
    """Keep the last backup from being replaced by one of a new, empty journal."""
    if backup_file(folder).exists():
        backup_file(folder).rename(unused(folder, "backup-{}.offered"))


def leave_room(journal: Journal, folder: Path) -> None:
    """Number new things above the backup's, so that restoring it later replaces nothing."""
    # What the lost journal had reached is unknown, and the version must never fall.
    floors = {"entries": int(time.time()), "games": 0, "scrambles": 0}
    for offer in offers(folder):
        with suppress(sqlite3.Error), closing(connect(offer, "ro")) as db:
            for table, floor in floors.items():
                newest = db.execute(f"SELECT max(id) FROM {table}").fetchone()[0]
                floors[table] = max(floor, newest or 0)
    with journal.transaction():
        journal.set_setting("version_floor", floors.pop("entries") + 1)
        journal.db.execute("DELETE FROM sqlite_sequence")
        journal.db.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", floors.items())


def restore(journal: Journal, folder: Path) -> None:
    """Add the offered games to those played since."""
    for offer in _on_offer(folder):
        _check_offer(offer)
        with journal.transaction(), closing(connect(offer, "ro")) as db:
            for table in _COPIED:
                rows = db.execute(f"SELECT * FROM {table}")
                slots = ", ".join("?" * len(rows.description))
                journal.db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({slots})", rows)
            results.rebuild(journal.db)  # the backup's own may be of an older format
            journal.set_setting("version_floor", journal.version() + 1)
        offer.rename(offer.with_suffix(".restored"))


def _check_offer(offer: Path) -> None:
    try:
        with closing(connect(offer, "ro")) as db:
            Journal(db).verify()
    except (Damaged, sqlite3.Error):
        raise Conflict("The backup is damaged too; start afresh.", "backup_damaged") from None


def decline(folder: Path) -> None:
    for offer in _on_offer(folder):
        offer.rename(offer.with_suffix(".declined"))


def _on_offer(folder: Path) -> list[Path]:
    if not (found := offers(folder)):
        raise Conflict("No backup is on offer; the journal is whole.", "no_backup")
    return found
