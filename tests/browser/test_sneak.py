"""Until the round ends, no page shows or sounds a sneak."""

from playwright.sync_api import expect

from tests.browser.chromium import TV
from tests.browser.screens import FAMILY, LISTEN, lay, scramble, shows, tap
from tests.hubs import QUICK, hub_here

PATHS = ("/", "/score", "/sheet", "/history", "/rules")
# The simulator's own panel may show the pads.
RENDERED = """() => {
  const copy = document.documentElement.cloneNode(true);
  copy.querySelector("#sim")?.remove();
  return [copy.outerHTML, window.heard];
}"""


def evening(folder, open_page, sneak):
    with hub_here(folder, QUICK, simulated=True) as hub:
        hub.post("/api/games", players=FAMILY)
        scramble(hub, [1, 2, 3])
        hub.post("/api/rounds", spoonless="Bo")
        board = open_page(hub, "/", TV, paired=False, scripts=[LISTEN])
        keeper = open_page(hub, "/score", scripts=[LISTEN])
        shows(board, "Lay 3 spoons")
        tap(board, "Turn sound on")
        lay(hub, 3)

        # Long enough for the lift to be sure; a pad that is not in play marks the time.
        edges = [{"pad": "2", "present": False}] * sneak
        hub.post("/api/sim", edges=[*edges, {"pad": "20", "present": True, "after_ms": 200}])
        keeper.get_by_role("button", name="Lift spoon 20").wait_for()
        hub.ok("PUT", "/api/players/Di", {"name": "Dot"})  # so every page is drawn again
        for page in (board, keeper):
            shows(page, "Dot")
        expect(keeper.locator("[aria-disabled=true]")).to_have_count(0)
        seen = [page.evaluate(RENDERED) for page in (board, keeper)]
        seen += [hub.get(path) for path in PATHS]

        hub.post("/api/stop")
        shows(board, "Spoon 2 went first." if sneak else "No spoon was taken.")
        board.wait_for_function("(count) => heard.length > count", arg=len(seen[0][1]))
        for page in (board, keeper):
            page.goto("about:blank")
        return seen


def test_the_pages_are_the_same_with_and_without_a_sneak(tmp_path, open_page):
    quiet = evening(tmp_path / "quiet", open_page, sneak=False)
    assert "Bo deals. Play!" in quiet[0][0]
    assert evening(tmp_path / "sneaky", open_page, sneak=True) == quiet
