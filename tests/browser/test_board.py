"""The room's screen."""

from playwright.sync_api import expect

from spoonhub.web import places
from tests.benchmarks.bench_pages import MOST_BYTES, first_load
from tests.browser.chromium import TV
from tests.browser.screens import (
    FAMILY,
    HURRY,
    LISTEN,
    check_usable,
    scramble,
    shows,
    standing,
    tap,
)

ODD = ["Bartholomew-Maximilian Featherstonehaugh", "Zoë", "محمد", "שרה (", "🦄", "<img src=x>"]
CROWD = [*ODD, *(f"Cousin {n}" for n in range(14))]
SPILLS = """[...document.querySelectorAll(".call, .standings li, .card")]
  .filter((each) => each.scrollHeight > each.clientHeight + 4
    || each.getBoundingClientRect().bottom > innerHeight)
  .map((each) => each.textContent)"""


def test_any_table_fits_a_tv_and_a_phone_in_the_dark(sim_hub, open_page, axe):
    tv = open_page(sim_hub, "/", TV, paired=False, lan=True, color_scheme="dark")
    phone = open_page(sim_hub, "/score", color_scheme="dark")
    for count in (3, 12, 20):
        sim_hub.post("/api/games", players=CROWD[:count], rules={"word": "NO"})
        sim_hub.post("/api/rounds", spoonless="محمد")
        scramble(sim_hub, range(1, count), every_ms=5)
        expect(tv.locator(".lifted")).to_have_count(count - 1)
        expect(standing(tv, "محمد")).to_contain_text("1 from out")
        expect(standing(tv, "Zoë")).to_contain_text("deals")
        assert tv.evaluate(SPILLS) == []
        assert tv.evaluate("document.documentElement.scrollHeight <= innerHeight")
        expect(phone.locator(".tile").nth(count - 1)).to_be_in_viewport(ratio=1)
    assert sorted(tv.locator(".who > bdi").all_text_contents()) == sorted(CROWD)
    check_usable(tv, axe)
    check_usable(phone, axe)

    sim_hub.post("/api/rounds", spoonless="שרה (")
    expect(tv.locator(".call bdi")).to_have_text("שרה (")
    sim_hub.post("/api/games", players=CROWD[:9], mode="regal")
    shows(tv, "unofficial chart")
    sim_hub.post("/api/rounds", sporks=CROWD[:4])
    sim_hub.post("/api/finish")
    shows(tv, "5 players share the win!")
    assert tv.evaluate(SPILLS) == []


def test_calls_are_silent_until_tapped_on_and_always_shown_too(sim_hub, open_page):
    sim_hub.post("/api/games", players=["Dad", "Bo"])
    page = open_page(sim_hub, "/", lan=True, scripts=[LISTEN])
    shows(page, "Round 1")
    sim_hub.post("/api/rounds", spoonless="Dad")
    shows(page, "Dad has S.")
    assert page.evaluate("heard") == []
    tap(page, "Turn sound on")
    sim_hub.post("/api/rounds", spoonless="Dad")
    shows(page, "Dad has S-P.")
    heard(page, "Dad has S-P.")

    # That tap also started what keeps a screen awake where there is no wake lock.
    assert page.evaluate("[isSecureContext, 'wakeLock' in navigator]") == [False, False]
    expect(page.locator("video")).to_have_js_property("readyState", 4)
    expect(page.locator("video")).to_have_js_property("paused", False)

    tap(page, "Turn sound off")
    sim_hub.post("/api/rounds", spoonless="Bo")
    shows(page, "Bo has S.")
    assert page.evaluate("heard.at(-1)") == "Dad has S-P."


def heard(page, words):
    page.wait_for_function("(words) => heard.at(-1) === words", arg=words)


def test_a_round_is_called_once_from_going_live_to_the_winner(sim_hub, open_page):
    sim_hub.post("/api/games", players=["Ann", "Bo"], mode="classic")
    page = open_page(sim_hub, "/", scripts=[LISTEN])
    shows(page, "Round 1")
    tap(page, "Turn sound on")
    scramble(sim_hub, [1])
    sim_hub.post("/api/rounds", spoonless="Bo")
    heard(page, "Ann wins!")
    assert page.evaluate("heard") == [
        *(660, "Sound is on."),
        *(523, 784),
        *(784, 659, 523, "Spoon 1 went first. Show your four!"),
        *(392, 330, "Bo is out."),
        *(523, 659, 784, 1047, 784, 1047, "Ann wins!"),
    ]


def test_a_page_that_has_to_poll_makes_each_call_once(sim_hub, open_page, monkeypatch):
    monkeypatch.setattr(places, "WATCHER_STREAMS", 0)
    sim_hub.post("/api/games", players=FAMILY)
    sim_hub.post("/api/rounds", spoonless="Ann")
    page = open_page(sim_hub, "/", paired=False, scripts=[HURRY, LISTEN], refusals=["503"])
    shows(page, "Ann has S.")
    tap(page, "Turn sound on")
    for name in ("Bo", "Cy"):
        sim_hub.post("/api/rounds", spoonless=name)
        heard(page, f"{name} has S.")
    spoken = [each for each in page.evaluate("heard") if isinstance(each, str)]
    assert spoken == ["Sound is on.", "Bo has S.", "Cy has S."]


def test_motion_is_only_for_those_who_want_it(sim_hub, open_page):
    sim_hub.post("/api/games", players=FAMILY)
    sim_hub.post("/api/rounds", spoonless="Bo")
    page = open_page(sim_hub, "/", reduced_motion="no-preference")
    expect(page.locator(".got")).to_have_css("animation-name", "stamp")
    page.emulate_media(reduced_motion="reduce")
    expect(page.locator(".got")).to_have_css("animation-name", "none")


def test_the_first_load_is_small_and_all_from_the_hub(sim_hub, browser):
    sim_hub.post("/api/games", players=CROWD[:12])
    sizes = first_load(browser, sim_hub)
    assert {"/", "/static/board.js", "/watch.svg", "/api/events"} <= sizes.keys()
    assert all(path.startswith("/") for path in sizes)
    assert sum(sizes.values()) <= MOST_BYTES
