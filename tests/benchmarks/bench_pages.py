"""The board's first load, and the time from a tap to the changed page on another screen."""

import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.report import row
from tests.browser import chromium
from tests.hubs import hub_process

MOST_BYTES = 80_000
MOST_MS = 15
TAPS = 40
PLAYERS = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]

NOW = "performance.timeOrigin + performance.now()"
# The tap comes a little later, when the driver of the browser has gone quiet and left the CPU.
TAP = f"""(seat) => void setTimeout(() => {{
  window.tapped = {NOW};
  document.querySelectorAll(".tile")[seat].click();
}}, 80)"""
# Reading a height makes the browser lay the changed page out first. Painting is not counted.
WATCH = f"""() => {{
  window.changed = new Promise((done) => new MutationObserver((_, observer) => {{
    observer.disconnect();
    document.body.offsetHeight;
    done({NOW});
  }}).observe(document.body, {{ subtree: true, childList: true, characterData: true }}));
}}"""
BARE_BOARD = """() => new Promise((ready) => {
  new EventSource("/api/events").onmessage = (event) => {
    document.body.textContent = event.data.slice(0, 20);
    ready();
  };
})"""


def first_load(browser, hub):
    """Bytes by address, headers included, for a watcher with nothing cached."""
    page = chromium.new_page(browser, hub, chromium.TV, paired=False, lan=True)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/")
    page.locator(".standings").wait_for()
    asked.append(page.evaluate("document.querySelector('[rel=icon]').href"))
    base = page.url.rstrip("/")
    page.context.close()

    def size(path):
        with hub.open("GET", path, headers={"Host": base.removeprefix("http://")}) as response:
            body = response.readline() if "/api/events" in path else response.read()
            return len(response.headers.as_bytes()) + len(body)

    return {path: size(path) for path in {url.removeprefix(base) for url in asked}}


def tap_to_change_ms(hub, keeper, watcher):
    times = []
    hub.post("/api/games", players=PLAYERS, rules={"word": "ABCDEFGHIJKL"})
    for number in range(TAPS):
        keeper.get_by_role("heading", name=f"Round {number + 1} ").wait_for()
        keeper.locator(".undo[aria-disabled=false]").wait_for()
        watcher.evaluate(WATCH)
        keeper.evaluate(TAP, number % len(PLAYERS))
        times.append(watcher.evaluate("changed") - keeper.evaluate("tapped"))
    return statistics.median(times)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        hub_process(Path(folder)) as hub,
        chromium.launched() as browser,
    ):
        hub.post("/api/games", players=PLAYERS)
        sizes = first_load(browser, hub)
        total, count = sum(sizes.values()), len(sizes)
        row(
            "The board's first load, uncompressed",
            f"{total / 1000:.1f} KB in {count} requests",
            target=f"≤ {MOST_BYTES // 1000} KB",
        )

        keeper = chromium.new_page(browser, hub)
        keeper.goto("/score")
        watcher = chromium.new_page(browser, hub, chromium.TV, paired=False)
        watcher.goto("/")
        board_ms = tap_to_change_ms(hub, keeper, watcher)
        watcher.goto("/rules")  # a page of the hub's that runs no script
        watcher.evaluate(BARE_BOARD)
        bare_ms = tap_to_change_ms(hub, keeper, watcher)
        row(
            "Tap to changed board on another screen, median",
            f"{board_ms:.1f} ms",
            f"{bare_ms:.1f} ms to a page that only receives the event",
            f"≤ {MOST_MS} ms",
        )


if __name__ == "__main__":
    main()
