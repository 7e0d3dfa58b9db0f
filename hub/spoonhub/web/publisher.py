"""Hands the table's latest state, and its recent events, to any number of readers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import NamedTuple

import msgspec

from spoonhub.table.events import Changed, Event, Happened

EVENTS_KEPT = 100  # a reader that falls further behind misses the oldest


class News(NamedTuple):
    """All that there is to send. It is replaced whole, so readers need no lock."""

    state: bytes = b""  # JSON
    total: int = 0  # how many named events there have been
    recent: tuple[Happened, ...] = ()  # the last of them

    def events_since(self, total: int) -> tuple[Happened, ...]:
        """Those that came after the first `total`."""
        unheard = self.total - total
        return self.recent[-unheard:] if unheard > 0 else ()


class Publisher:
    """A subscriber to the table, which encodes each state once for all the streams."""

    def __init__(self) -> None:
        self.news = News()
        self.closed = False
        self._lock = threading.Lock()
        # One for each reader: on a shared condition, they would all wake to queue for its lock.
        self._bells: set[SimpleQueue[None]] = set()

    def hear(self, event: Event) -> None:
        if isinstance(event, Changed):
            self.news = self.news._replace(state=msgspec.json.encode(event.state))
        else:
            state, total, recent = self.news
            self.news = News(state, total + 1, (*recent, event)[-EVENTS_KEPT:])
        self.rouse()

    @contextmanager
    def bell(self) -> Iterator[SimpleQueue[None]]:
        """A queue to wait on, which gets an item when there is news or `rouse` is called."""
        bell: SimpleQueue[None] = SimpleQueue()
        with self._lock:
            self._bells.add(bell)
        try:
            yield bell
        finally:
            with self._lock:
                self._bells.remove(bell)

    def rouse(self) -> None:
        with self._lock:
            for bell in self._bells:
                if bell.empty():
                    bell.put(None)

    def close(self) -> None:
        self.closed = True
        self.rouse()
