"""A change that is sent again with its `Idempotency-Key` counts once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from spoonhub.table import commands, retries
from tests.games import THREE, column

KEY = {"Idempotency-Key": "one tap"}


def sneak(hub):
    hub.move([1, 2], True)
    hub.until_phase("live")
    hub.move([1], False)


@pytest.mark.parametrize("live_at_first", [True, False])
def test_a_retried_stop_leaves_the_next_round_and_its_sneak_alone(sim_hub, live_at_first):
    sim_hub.post("/api/games", players=THREE)
    if live_at_first:
        sneak(sim_hub)
    status = sim_hub.send("POST", "/api/stop", {}, KEY)[0]
    assert status == (200 if live_at_first else 409)
    sneak(sim_hub)
    before = sim_hub.state()
    assert sim_hub.send("POST", "/api/stop", {}, KEY)[0] == status
    assert sim_hub.state() == before


def test_a_late_retry_does_not_undo_a_later_switch(sim_hub):
    sim_hub.send("PUT", "/api/pads/1", {"on": False}, KEY)
    after = sim_hub.ok("PUT", "/api/pads/1", {"on": True})
    assert sim_hub.send("PUT", "/api/pads/1", {"on": False}, KEY) == (200, after)


def test_tries_at_once_all_succeed_and_another_request_is_no_retry(sim_hub):
    game = {"players": THREE, "version": 0}
    with ThreadPoolExecutor(6) as pool:
        tries = pool.map(lambda _: sim_hub.send("POST", "/api/games", game, KEY), range(6))
        assert {(status, state["version"]) for status, state in tries} == {(200, 1)}
    assert sim_hub.send("POST", "/api/rounds", {"spoonless": "Bo"}, KEY)[1]["version"] == 2


def test_only_the_newest_keys_are_kept(spoons_table, monkeypatch):
    monkeypatch.setattr(retries, "KEYS_KEPT", 2)
    spoons_table.start(*THREE)
    for key in (b"a", b"b", b"c", b"b", b"c", b"a"):
        spoons_table.hub.do(commands.Rule(spoonless="Bo"), key=key)
    assert column(spoons_table, "letters") == ["", "SPOO", ""]
