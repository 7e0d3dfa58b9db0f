"""Routes that look after the hub itself: backups and power."""

from flask import Blueprint, Response

from spoonhub.data.errors import Conflict
from spoonhub.table.commands import DeclineBackup, RestoreBackup
from spoonhub.upkeep import power
from spoonhub.web.context import answer, do, hub, state
from spoonhub.web.guards import is_scorekeeper

routes = Blueprint("upkeep", __name__, url_prefix="/api")


@routes.get("/me")
def me() -> Response:
    return answer({"scorekeeper": is_scorekeeper(), "can_shut_down": power.available()})


@routes.post("/backup/restore")
def restore_backup() -> Response:
    return do(RestoreBackup, folder=hub().folder)


@routes.post("/backup/decline")
def decline_backup() -> Response:
    return do(DeclineBackup, folder=hub().folder)


@routes.post("/shutdown")
def shut_down() -> Response:
    if not power.available():
        raise Conflict("Only the Pi's service may do that; use this computer's menu.", "no_power")
    power.power_off()
    return state()
