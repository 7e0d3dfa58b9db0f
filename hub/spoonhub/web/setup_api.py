"""Guided set-up: its page, and the routes behind it."""

import threading
from typing import TYPE_CHECKING, Literal

from flask import Blueprint, Flask, Response, current_app, redirect, render_template
from flask.typing import ResponseReturnValue
from msgspec import Struct

from spoonhub.web.context import Body, answer, body, hub
from spoonhub.web.guards import is_scorekeeper, scorekeeper_only

if TYPE_CHECKING:
    from spoonhub.setup.session import SetupSession

routes = Blueprint("setup", __name__)
_EXTENSION = "spoonhub.setup"
_making = threading.Lock()


class _Open(Body):
    stop_round: bool = False


class _Add(Struct):
    what: Literal["pads", "go", "seats"]


class _Wire(Struct):
    channel: str


class _Colour(_Wire):
    colour: str | None


class _Answer(Struct):
    answer: str


def _session() -> "SetupSession":
    from spoonhub.setup.session import SetupSession  # most evenings never need it

    with _making:
        if _EXTENSION not in current_app.extensions:
            current_app.extensions[_EXTENSION] = SetupSession(hub().table, hub().table_file)
    session: SetupSession = current_app.extensions[_EXTENSION]
    return session


def close(app: Flask) -> None:
    """For a hub that is stopping."""
    if session := app.extensions.get(_EXTENSION):
        session.cancel()


@routes.get("/setup")
def page() -> ResponseReturnValue:
    return render_template("setup.html") if is_scorekeeper() else redirect("/score")


@routes.get("/api/setup")
@scorekeeper_only
def view() -> Response:
    return answer(_session().view())


@routes.post("/api/setup/open")
def open_setup() -> Response:
    _session().open(body(_Open).stop_round)
    return view()


@routes.post("/api/setup/look")
def look_again() -> Response:
    _session().look_again()
    return view()


@routes.post("/api/setup/add")
def add() -> Response:
    asked = body(_Add)
    with _session().guide() as guide:
        guide.add(asked.what)
    return view()


@routes.post("/api/setup/redo")
def redo() -> Response:
    asked = body(_Wire)
    with _session().guide() as guide:
        guide.redo(asked.channel)
    return view()


@routes.post("/api/setup/remove")
def remove() -> Response:
    asked = body(_Wire)
    with _session().guide() as guide:
        guide.remove(asked.channel)
    return view()


@routes.post("/api/setup/put-back")
def put_back() -> Response:
    asked = body(_Wire)
    with _session().guide() as guide:
        guide.put_back(asked.channel)
    return view()


@routes.post("/api/setup/colour")
def colour() -> Response:
    asked = body(_Colour)
    with _session().guide() as guide:
        guide.colour(asked.channel, asked.colour)
    return view()


@routes.post("/api/setup/answer")
def answer_step() -> Response:
    asked = body(_Answer)
    with _session().guide() as guide:
        guide.answer(asked.answer)
    return view()


@routes.post("/api/setup/left")
def page_left() -> Response:
    _session().page_left()
    return answer({})


@routes.post("/api/setup/save")
def save() -> Response:
    _session().save()
    return view()


@routes.post("/api/setup/cancel")
def cancel() -> Response:
    _session().cancel()
    return view()
