"""Live updates. Each stream holds a server thread, so their number is capped."""

import threading
import time
from collections.abc import Callable, Iterator

import msgspec
from flask import Blueprint, Response, current_app, request

from spoonhub.data.errors import Unavailable
from spoonhub.web.context import hub, state
from spoonhub.web.guards import is_scorekeeper
from spoonhub.web.publisher import Publisher

routes = Blueprint("stream", __name__)

WATCHER_STREAMS = 40
SCOREKEEPER_STREAMS = 8  # beyond the watchers', so that watchers can never take them all
HEARTBEAT_S = 5
Gone = Callable[[], bool]


class Streams:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[object, Gone] = {}

    def admit(self, gone: Gone, limit: int, publisher: Publisher) -> Callable[[], object]:
        """Take a place, and return the way to give it back."""
        with self._lock:
            if len(self._open) >= limit and any(each() for each in self._open.values()):
                self._open = {key: each for key, each in self._open.items() if not each()}
                publisher.rouse()  # their threads would not notice until the next heartbeat
            if len(self._open) >= limit:
                raise Unavailable(
                    "Too many screens are watching live; poll /api/state instead.",
                    "too_many_streams",
                )
            key = object()
            self._open[key] = gone
        return lambda: self._release(key)

    def _release(self, key: object) -> None:
        with self._lock:
            self._open.pop(key, None)


routes.record_once(lambda setup: setup.app.extensions.update(streams=Streams()))
routes.add_url_rule("/api/state", view_func=state)


@routes.get("/api/events")
def events() -> Response:
    publisher = hub().publisher
    gone = request.environ.get("waitress.client_disconnected", lambda: False)
    limit = WATCHER_STREAMS + SCOREKEEPER_STREAMS * is_scorekeeper()
    release = current_app.extensions["streams"].admit(gone, limit, publisher)
    named = request.args.get("named") == "1"
    response = Response(_events(publisher, gone, named), mimetype="text/event-stream")
    response.call_on_close(release)
    return response


def _events(publisher: Publisher, gone: Gone, named: bool) -> Iterator[bytes]:
    seen, heard, sent_at = b"", publisher.count, time.monotonic()
    while True:
        latest, heard, happened = publisher.wait(
            seen, heard, sent_at + HEARTBEAT_S - time.monotonic()
        )
        if publisher.closed or gone():
            return
        news = b"" if latest is seen else b"data: %b\n\n" % latest
        if named:
            for event in happened:
                news += b"event: %b\ndata: %b\n\n" % (
                    event.name.encode(),
                    msgspec.json.encode(event),
                )
        if news:
            seen, sent_at = latest, time.monotonic()
            yield news
        elif time.monotonic() >= sent_at + HEARTBEAT_S:
            sent_at = time.monotonic()
            yield b"event: ping\ndata: {}\n\n"  # a named event, since pages cannot see comments
