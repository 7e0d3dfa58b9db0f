"""The tour's page and routes. Only `spoons demo --tour` has them, on a throwaway folder."""

from flask import Blueprint, Response, render_template

from spoonhub.sim.tour import Tour
from spoonhub.web.context import answer, hub, state


def routes_of(tour: Tour) -> Blueprint:
    routes = Blueprint("tour", __name__)

    @routes.get("/tour")
    def page() -> str:
        return render_template("tour.html")

    @routes.get("/api/tour")
    def scene() -> Response:
        """Tells any watcher the pads and the token, as no hub with a real game on it ever does."""
        tour.watched.set()
        bus = hub().table.bus
        lying = [pad.name for pad in bus.layout.pads if bus.levels[pad.channel]]
        return answer({"scene": tour.scene, "lying": lying, "token": hub().access.keys.token})

    @routes.delete("/api/tour")
    def leave() -> Response:
        tour.leave()
        return state()

    return routes
