"""Hands the table's latest state, and its recent events, to any number of waiting readers."""

import threading
from collections import deque

import msgspec

from spoonhub.table.events import Changed, Event, Happened

EVENTS_KEPT = 100  # a reader that falls further behind misses the oldest


class Publisher:
    """A subscriber to the table, which encodes each state once for all the streams."""

    def __init__(self) -> None:
        self.latest = b""  # JSON; readers need no lock
        self.count = 0  # of all the named events so far
        self.closed = False
        self._recent: deque[Happened] = deque(maxlen=EVENTS_KEPT)
        self._changed = threading.Condition()

    def hear(self, event: Event) -> None:
        with self._changed:
            if isinstance(event, Changed):
                self.latest = msgspec.json.encode(event.state)
            else:
                self.count += 1
                self._recent.append(event)
            self._changed.notify_all()

    def wait(self, seen: bytes, heard: int, timeout_s: float) -> tuple[bytes, int, list[Happened]]:
        """The latest state, the count of named events, and those after the first `heard`.

        Returns once either is new, the time is up, or `rouse` is called.
        """
        with self._changed:
            if self.latest is seen and self.count == heard and not self.closed:
                self._changed.wait(timeout_s)
            unheard = min(self.count - heard, len(self._recent))
            return self.latest, self.count, [self._recent[n] for n in range(-unheard, 0)]

    def rouse(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def close(self) -> None:
        self.closed = True
        self.rouse()
