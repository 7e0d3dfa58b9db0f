"""The thread that keeps a running hub's table caught up with its sensors."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from spoonhub.data.signals import SECOND
from spoonhub.table.table import Table

BREATH_S = 0.001  # between pumps, so that a chattering pad cannot hog the interpreter
log = logging.getLogger(__name__)


@contextmanager
def running(table: Table, clock: Callable[[], int] = time.monotonic_ns) -> Iterator[None]:
    stopping = threading.Event()
    thread = threading.Thread(
        target=_follow, args=(table, stopping, clock), name="table", daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        table.news.set()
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
