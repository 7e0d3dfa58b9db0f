"""One hub to a data folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from spoonhub.data.errors import Conflict, HubError

LOCK_FILE = "hub.lock"


def _take(path: Path) -> sqlite3.Connection | None:
    """SQLite's own lock works on every system, and ends with the process however it dies."""
    db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        db.execute("PRAGMA journal_mode = OFF")
        db.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        db.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return None
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            os.truncate(path, 0)  # it should be empty, and only the lock on it means anything
            return _take(path)
        raise
    return db


class FolderLock:
    """One hub's hold on its data folder, from `claim` until `close`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._db: sqlite3.Connection | None = None
        self._inode = 0

    def claim(self) -> None:
        """Take the lock; or take it again, if the folder has been removed under the hub."""
        path = self._folder / LOCK_FILE
        with suppress(OSError):
            if self._db and path.stat().st_ino == self._inode:
                return
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            db = _take(path)
            inode = path.stat().st_ino
        except (OSError, sqlite3.Error) as error:
            raise HubError(
                f"The data folder {self._folder} cannot be used ({error}); "
                "give --data a folder that this user may write to."
            ) from None
        if db is None:
            raise Conflict(
                f"Another hub is already using {self._folder}; "
                "stop it, or give this one its own --data.",
                "folder_in_use",
            )
        self.close()
        self._db, self._inode = db, inode

    def close(self) -> None:
        if self._db:
            self._db.close()
            self._db = None


@contextmanager
def held(folder: Path) -> Iterator[FolderLock]:
    with closing(FolderLock(folder)) as lock:
        lock.claim()
        yield lock


def hub_is_running(folder: Path) -> bool:
    if not (folder / LOCK_FILE).exists():
        return False
    try:
        db = _take(folder / LOCK_FILE)
    except (OSError, sqlite3.Error):
        return False
    if db:
        db.close()
    return db is None
