"""Routes that play the game on the table: each is one of the table's commands."""

from functools import partial

from flask import Blueprint, Response

from spoonhub.rules.checks import Verdict
from spoonhub.rules.game import Who
from spoonhub.table import commands, pad_commands, preview, undo_commands, views
from spoonhub.web.context import answer, body, do, hub

routes = Blueprint("game", __name__, url_prefix="/api")

# A part of the path fills the command's field of that name, and the body fills the rest.
for method, path, command in (
    ("POST", "/games", commands.NewGame),
    ("POST", "/games/<int:game_id>/resume", commands.Resume),
    ("DELETE", "/games/<int:game_id>", commands.Remove),
    ("POST", "/games/<int:game_id>/restore", commands.RestoreGame),
    ("POST", "/rounds", commands.Rule),
    ("PUT", "/rounds/<int:round_id>", commands.Correct),
    ("POST", "/undo", commands.Undo),
    ("POST", "/take-back", undo_commands.TakeBack),
    ("POST", "/redo", undo_commands.Redo),
    ("POST", "/players", commands.Join),
    ("PUT", "/seats", commands.Seat),
    ("PUT", "/dealer", commands.ChooseDealer),
    ("PUT", "/seat-button", commands.ChooseButton),
    ("PUT", "/referee", commands.ChooseReferee),
    ("POST", "/wrap-up", commands.WrapUp),
    ("POST", "/finish", commands.Finish),
    ("POST", "/go", pad_commands.Go),
    ("POST", "/stop", pad_commands.Stop),
    ("DELETE", "/scrambles/<int:scramble>", pad_commands.Dismiss),
    ("POST", "/scrambles/<int:scramble>/overrule", pad_commands.Overrule),
    ("PUT", "/pads/<path:name>", pad_commands.SwitchPad),
    ("PUT", "/buttons/<path:name>", pad_commands.SwitchButton),
    ("PUT", "/on-screen-spoons", pad_commands.OnScreenSpoons),
    ("POST", "/sim", pad_commands.Simulate),
):
    routes.add_url_rule(path, command.__name__, partial(do, command), methods=[method])


@routes.put("/players/<path:player>")
def rename(player: str) -> Response:
    return do(commands.Rename, player=_who(player))


@routes.delete("/players/<path:player>")
def leave(player: str) -> Response:
    return do(commands.Leave, player=_who(player))


def _who(part: str) -> Who:
    """In a path, digits are an id and anything else is a name."""
    return int(part) if part.isascii() and part.isdigit() and len(part) < 10 else part


@routes.post("/rounds/<int:round_id>/preview")
def preview_correction(round_id: int) -> Response:
    return answer({"warning": preview.warning(hub().table.sheet, round_id, body(Verdict))})


@routes.get("/rounds")
def rounds() -> Response:
    table = hub().table
    return answer({"rounds": views.of_rounds(table.sheet) if table.state.game else []})
