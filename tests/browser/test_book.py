"""The score sheet and the past games, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.screens import FAMILY, HURRY, button, check_usable, letters, rulings, shows, tap
from tests.games import SIX
from tests.hubs import hub_here


@pytest.fixture
def hub(tmp_path):
    with hub_here(tmp_path) as client:
        yield client


def play(hub, players, *losers, **game):
    state = hub.post("/api/games", players=players, **game)
    for name in losers:
        state = hub.post("/api/rounds", spoonless=name)
    return state["game"]


def correct(page, number, loser):
    button(page, f"Round {number}").click()
    page.get_by_label("No spoon").select_option(label=loser)


def test_every_round_and_player_is_on_the_page_with_no_box_to_scroll(hub, open_page, axe):
    play(hub, SIX, *SIX * 3)
    page = open_page(hub, "/sheet")
    shows(page, "Running totals")
    first = page.locator(".sheet tbody tr").last
    expect(first.locator(".name")).to_have_text(list(SIX))
    assert page.locator(".ruled").evaluate(
        "(box) => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth"
    )
    check_usable(page, axe)


def test_two_phones_correcting_one_round_are_told_of_each_other(hub, open_page):
    last = play(hub, FAMILY, "Ann")["last"]
    page = open_page(hub, "/sheet", scripts=[HURRY], refusals=["409", "ERR_FAILED"])
    correct(page, 1, "Bo")
    page.route("**/api/games/*", lambda route: route.abort())  # so the sheet on show is behind
    hub.ok("PUT", f"/api/rounds/{last['id']}", {"spoonless": "Cy"})
    with page.expect_response(lambda answer: answer.request.method == "PUT") as sent:
        tap(page, "Correct the round")
    assert sent.value.status == 409
    page.unroute("**/api/games/*")
    shows(page, "just been changed on another screen")
    shows(page, "Cy has S.")
    assert rulings(hub) == [{"spoonless": "Cy"}]


def test_a_past_game_is_corrected_after_a_warning_and_play_goes_on(hub, open_page):
    past = play(hub, FAMILY[:2], "Bo", "Ann", "Bo", rules={"word": "NO"})
    play(hub, FAMILY, "Di")
    page = open_page(hub, "/history", scripts=[HURRY])
    expect(page.locator(".games li").last.locator(".scores > *")).to_have_text(["Ann N", "Bo NO"])
    page.goto(f"/sheet?game={past['id']}")
    button(page, "Round 2").click()
    tap(page, "Correct this game")
    page.get_by_label("No spoon").select_option(label="Bo")
    tap(page, "Correct the round")
    shows(page, "Round 3 would no longer count.")
    assert letters(hub) == {"Ann": "N", "Bo": "NO"}
    tap(page, "Correct it anyway")
    expect(page.locator(".sheet")).to_contain_text("No longer counts")
    tap(page, "Back to that game")
    shows(page, "Di has S.")


@pytest.mark.parametrize(
    ("path", "before", "after"), [("/sheet", "tbody", "SP"), ("/history", ".scores", "Di SP")]
)
def test_a_failed_fetch_keeps_the_page_and_is_tried_again(hub, open_page, path, before, after):
    play(hub, FAMILY, "Di")
    page = open_page(hub, path, scripts=[HURRY], refusals=["ERR_FAILED"])
    expect(page.locator(before)).to_contain_text("S")
    page.route("**/api/games**", lambda route: route.abort())
    page.route("**/api/games/*", lambda route: route.abort())
    hub.post("/api/rounds", spoonless="Di")
    shows(page, "The hub did not answer")
    expect(page.locator(before)).to_contain_text("S")
    page.unroute_all()
    expect(page.locator(before)).to_contain_text(after)
    expect(page.get_by_text("The hub did not answer")).to_have_count(0)


def test_a_bad_house_rule_is_told_by_its_label(hub):
    asked = {"players": FAMILY, "rules": {"extra_lives": {"Bo": 100}}}
    error = hub.send("POST", "/api/games", asked)[1]["error"]
    assert error == "Extra lives should be a whole number of at most 99."
