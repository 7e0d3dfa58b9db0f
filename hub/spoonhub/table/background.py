"""The two threads of a running hub: one follows the sensors, one makes backups."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from spoonhub.data.errors import HubError
from spoonhub.data.signals import SECOND
from spoonhub.journal import backups
from spoonhub.table.commands import Announce
from spoonhub.table.table import Table

BREATH_S = 0.001  # between pumps, so that a chattering pad cannot hog the interpreter
FIRST_BACKUP_S = 5
BACKUP_EVERY_S = 60
BACKUP_SHARE = 0.01  # of the time, at most, however large the journal grows
log = logging.getLogger(__name__)


@contextmanager
def running(
    table: Table, journal_file: Path, clock: Callable[[], int] = time.monotonic_ns
) -> Iterator[None]:
    stopping = threading.Event()
    threads = [
        threading.Thread(target=_follow, args=(table, stopping, clock), name="table", daemon=True),
        threading.Thread(
            target=_keep, args=(table, journal_file, stopping), name="backups", daemon=True
        ),
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        table.news.set()
        for thread in threads:
            thread.join()


def _follow(table: Table, stopping: threading.Event, clock: Callable[[], int]) -> None:
    while True:
        table.news.clear()
        if stopping.is_set():
            return
        try:
            wait_s = (table.pump() - clock()) / SECOND
        except Exception:  # without this thread no round would ever end
            log.exception("Following the sensors failed, and will be tried again.")
            wait_s = 1
        time.sleep(BREATH_S)
        table.news.wait(wait_s - BREATH_S)


def _keep(table: Table, journal_file: Path, stopping: threading.Event) -> None:
    wait_s, stopped = float(FIRST_BACKUP_S), False
    while not stopped:
        stopped = stopping.wait(wait_s)
        began, version = time.monotonic(), table.state.version
        if version > backups.backed_up_version(journal_file.parent):
            try:
                backups.back_up(journal_file)
                table.do(Announce("backup", None))
            except HubError as error:
                log.warning("%s", error)
                table.do(Announce("backup", str(error)))
        wait_s = max(BACKUP_EVERY_S, (time.monotonic() - began) / BACKUP_SHARE)
