"""Hands the table's latest state to any number of waiting readers."""

import threading

import msgspec

from spoonhub.table.events import Changed, Event


class Publisher:
    """A subscriber to the table, which encodes each state once for all the streams."""

    def __init__(self) -> None:
        self.latest = b""  # JSON; readers need no lock
        self.closed = False
        self._changed = threading.Condition()

    def hear(self, event: Event) -> None:
        if isinstance(event, Changed):
            with self._changed:
                self.latest = msgspec.json.encode(event.state)
                self._changed.notify_all()

    def wait(self, seen: bytes, timeout_s: float) -> bytes:
        """The latest state, once it is not `seen`, the time is up, or `rouse` is called."""
        with self._changed:
            if self.latest is seen and not self.closed:
                self._changed.wait(timeout_s)
            return self.latest

    def rouse(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def close(self) -> None:
        self.closed = True
        self.rouse()
