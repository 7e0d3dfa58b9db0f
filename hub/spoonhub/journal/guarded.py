"""The journal of a running hub, which puts its file back if that is taken away."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from spoonhub.data.errors import HubError, Unavailable
from spoonhub.journal import backups, migrations, rescue
from spoonhub.journal.store import Damaged, Journal, connect_to_write

log = logging.getLogger(__name__)


class _Sighting(NamedTuple):
    """What shows that a file has been deleted, replaced or written to. All 0 if it is missing."""

    inode: int = 0
    size: int = 0
    modified_ns: int = 0


def _look_at(path: Path) -> _Sighting:
    if os.name == "nt":  # Windows lets nobody take an open file away
        return _Sighting()
    try:
        status = path.stat()
    except OSError:
        return _Sighting()
    return _Sighting(status.st_ino, status.st_size, status.st_mtime_ns)


class GuardedJournal(Journal):
    """A journal that commits only to the file which the next start will open.

    Left alone, SQLite would go on committing to a deleted file, and report success.
    `claim_folder` makes sure that the data folder is there and is still this hub's.
    """

    def __init__(self, path: Path, claim_folder: Callable[[], None]) -> None:
        super().__init__(connect_to_write(path))
        migrations.upgrade(self.db)
        self.path = path
        self._watched = [path, rescue.wal_file(path)]
        self._claim_folder = claim_folder
        self._saved_version = self.version()
        self._as_left = self._files()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            if self.db.in_transaction:
                yield
                return
            self._put_back_if_changed()
            try:
                with super().transaction():
                    yield
                    version = self.version()
                self._saved_version = version
            finally:
                undisturbed = self._note_own_writing()
            if not undisturbed:  # taken away in mid-commit
                self._put_back_if_changed()

    def mend(self) -> None:
        """Put back the folder's lock and the journal, if either has gone."""
        with self._lock:
            self._put_back_if_changed()
            self._claim_folder()

    def close(self) -> None:
        with self._lock:
            try:
                self._put_back_if_changed()
            except HubError as error:
                log.warning("%s", error)
                if self._files()[0] != self._as_left[0]:
                    # Or SQLite, in closing, would pour the -wal into the ruined file and delete it.
                    with suppress(OSError, HubError):
                        self._claim_folder()
                        rescue.set_aside(self.path)
            super().close()
            self._watched, self._as_left = [], []  # closing removes the -wal, and rightly

    def _files(self) -> list[_Sighting]:
        return [_look_at(path) for path in self._watched]

    def _note_own_writing(self) -> bool:
        """Our own commits keep the same files, and never shrink them."""
        files = self._files()
        pairs = zip(files, self._as_left, strict=True)
        if all(now.inode == was.inode and now.size >= was.size for now, was in pairs):
            self._as_left = files
        return files == self._as_left

    def _put_back_if_changed(self) -> None:
        if self._files() == self._as_left:
            return
        try:
            self._claim_folder()
            self._put_back()
        except Damaged:
            raise
        except (OSError, sqlite3.Error, HubError) as error:
            raise Unavailable(
                "Nothing can be saved, since the hub cannot put its journal back in "
                f"{self.path.parent}; leave it running, and see that the disk has space, that "
                "the folder can be written and that no other hub uses it.",
                "storage",
            ) from error

    def _put_back(self) -> None:
        # A deleted file can still be read through a connection that has it open.
        if rescue.is_sound(self.db, self._saved_version):
            self._start_again_from(self.db)
            return
        with rescue.wal_over_backup(self.path) as db:
            if not rescue.is_sound(db, self._saved_version):
                raise Damaged("another program changed their file")
            self._start_again_from(db)

    def _start_again_from(self, source: sqlite3.Connection) -> None:
        # The backup first, so that the games are on offer if the power fails in between.
        backups.copy(source, backups.backup_file(self.path.parent))
        rescue.set_aside(self.path)
        backups.copy(source, self.path)
        old, self.db = self.db, connect_to_write(self.path)
        old.close()
        self._saved_version = self.version()
        self._as_left = self._files()
        log.warning("%s was taken away or changed, and has been written again.", self.path)
