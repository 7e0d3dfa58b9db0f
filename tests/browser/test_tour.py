"""`make demo`, as a newcomer meets it."""

from playwright.sync_api import expect

from tests.browser.screens import check_usable, letters, shows, tap, tile
from tests.sim.test_demo import demo


def test_the_tour_hands_over_the_spoons_with_no_passcode(tmp_path, monkeypatch, open_page, axe):
    with demo(tmp_path, monkeypatch, "--tour", "--speed", "1000") as hub:
        page = open_page(hub, "/tour", paired=False)
        shows(page, "Your turn")
        check_usable(page, axe)
        tap(page, "Take the spoons", "Lay the spoons")
        shows(page, "Ann deals. Play!")
        tap(page, "Scramble")
        shows(page, "Who has it?")
        expect(tile(page, "Bo")).to_have_attribute("aria-disabled", "false")
        tile(page, "Bo").click()
        shows(page, "Bo has S.")
        assert letters(hub)["Bo"] == "S"
        page.goto("about:blank")


def test_the_tour_shows_the_cards_and_can_be_skipped(tmp_path, monkeypatch, open_page):
    with demo(tmp_path, monkeypatch, "--tour", "--speed", "4") as hub:
        page = open_page(hub, "/tour", paired=False)
        expect(page.locator(".face")).to_have_count(16)
        tap(page, "Skip the tour")
        shows(page, "Lay the spoons")
        assert hub.get("/api/tour")["scene"]["over"]
        assert hub.state()["game"]["last"] is None
        page.goto("about:blank")


def test_no_other_hub_has_the_routes_that_give_the_token_away(sim_hub):
    for path in ("/tour", "/api/tour"):
        assert sim_hub.send("GET", path)[0] == 404
