"""The recipe in docs/architecture.md: a mode takes its module and its words, and nothing else."""

from jinja2 import ChoiceLoader, DictLoader
from msgspec.structs import replace

from spoonhub.rules import modes
from spoonhub.rules.mode import Preset
from spoonhub.rules.modes.regal import Regal
from tests.hubs import hub_here


class FirstToSix(Regal):
    id = "race"
    presets = (Preset("race", "Race", "The first to six points wins."),)

    def title(self, rules):
        return "Race"

    def score(self, game, ruling):
        after = super().score(game, ruling)
        return replace(after, over=any(player.points >= 6 for player in after.players))


def test_a_new_mode_is_offered_played_explained_saved_and_downloaded(tmp_path, mocker):
    mocker.patch.dict(modes.MODES, race=FirstToSix())
    words = "{% macro a_round() %}{% endmacro %}{% macro the_score() %}Six wins.{% endmacro %}"
    mocker.patch(
        "flask.Flask.create_global_jinja_loader",
        lambda app: ChoiceLoader([app.jinja_loader, DictLoader({"modes/race.html": words})]),
    )
    with hub_here(tmp_path) as hub:
        offer = hub.get("/api/presets")
        assert offer["presets"][-1]["name"] == "Race"
        assert offer["modes"]["race"]["players"] == [3, 12]
        hub.post("/api/games", players=["Ann", "Bo", "Cy"], mode="race")
        for _ in range(2):
            hub.post("/api/rounds", trophy="Ann", sporks=["Bo"])
        assert b"Six wins." in hub.get("/rules")
    with hub_here(tmp_path) as hub:
        game = hub.state()["game"]
        assert (game["title"], game["winners"]) == ("Race", ["Ann"])
        assert b'mode = "race"' in hub.get(f"/api/games/{game['id']}/scenario.toml")
