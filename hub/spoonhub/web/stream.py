"""Live updates, as server-sent events."""

import time
from collections.abc import Callable, Iterator

import msgspec
from flask import Blueprint, Response, current_app, request
from flask.blueprints import BlueprintSetupState

from spoonhub.web.context import hub, state
from spoonhub.web.guards import BROWSER_COOKIE, is_scorekeeper
from spoonhub.web.places import Place, Places
from spoonhub.web.publisher import Publisher

routes = Blueprint("stream", __name__)

HEARTBEAT_S = 5
Gone = Callable[[], bool]


@routes.record_once
def _make_places(setup: BlueprintSetupState) -> None:
    extensions = setup.app.extensions
    extensions["places"] = Places(extensions["spoonhub"].publisher.rouse)


routes.add_url_rule("/api/state", view_func=state)


@routes.get("/api/events")
def events() -> Response:
    places = current_app.extensions["places"]
    disconnected = request.environ.get("waitress.client_disconnected", lambda: False)
    place = Place(is_scorekeeper(), request.cookies.get(BROWSER_COOKIE), disconnected)
    places.take(place)
    named = request.args.get("named") == "1"
    stream = _events(hub().publisher, place.is_over, named)
    response = Response(stream, mimetype="text/event-stream")
    response.call_on_close(lambda: places.leave(place))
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
