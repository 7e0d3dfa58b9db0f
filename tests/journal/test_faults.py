import http.client
import random
import resource
import sqlite3
import threading
from contextlib import closing, suppress
from itertools import cycle

import pytest
from click.testing import CliRunner

from spoonhub.cli import main
from spoonhub.data.errors import HubError, Unavailable
from spoonhub.journal import backups, opening
from spoonhub.journal.opening import JOURNAL_FILE, open_journal
from spoonhub.journal.schema import FORMAT
from spoonhub.sim.table import SimTable
from tests.games import FOUR, THREE, grab, lose, notices, refused
from tests.hubs import hub_here, hub_process
from tests.soak import runs


def rulings(hub):
    return [each["ruling"] for each in hub.get("/api/rounds")["rounds"]]


@pytest.mark.soak
def test_after_sigkill_every_answered_ruling_is_there_once(tmp_path):
    rng, answered, in_flight, version = random.Random(8), [], [], 0
    for kill in range(runs(6, 200) + 1):
        with hub_process(tmp_path, "--sim") as hub:
            assert rulings(hub) in (answered, answered + in_flight)
            assert hub.state()["version"] >= version
            if kill % 10 == 0:
                hub.post("/api/games", players=FOUR, mode="regal")
            # However slow the machine, one ruling is answered before the kill.
            version = hub.post("/api/rounds", premature="Ann")["version"]
            answered = rulings(hub)
            threading.Timer(rng.uniform(0, 0.1), hub.process.kill).start()
            with suppress(OSError, http.client.HTTPException):
                while True:
                    hub.move([1, 2, 3, 4], rng.random() < 0.5)
                    in_flight = [{"premature": rng.choice(FOUR)}]
                    version = hub.post("/api/rounds", **in_flight[0])["version"]
                    answered, in_flight = answered + in_flight, []
    assert version > 6


def test_a_full_disk_refuses_the_tap_and_memory_and_journal_still_agree(tmp_path):
    with hub_process(tmp_path) as hub:
        before = hub.post("/api/games", players=THREE)
        # The kernel then refuses to grow any file, as it does when the disk is full.
        room = (tmp_path / f"{JOURNAL_FILE}-wal").stat().st_size + 5000
        unlimited = resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, (room, -1))
        status, answer = hub.send("POST", "/api/rounds", {"spoonless": "Bo"})
        assert (status, hub.state()) == (503, before)
        assert answer["error"].startswith("That was not saved")
        resource.prlimit(hub.process.pid, resource.RLIMIT_FSIZE, unlimited)
        after = hub.post("/api/rounds", spoonless="Cy")
        hub.process.kill()
    with hub_here(tmp_path) as hub:
        assert (hub.state(), rulings(hub)) == (after, [{"spoonless": "Cy"}])


def test_a_read_only_disk_refuses_every_change_and_spares_the_live_round(spoons_table):
    table = spoons_table
    table.start(*THREE)
    table.lay()
    grab(table, 2)
    table.journal.db.execute("PRAGMA query_only = ON")
    for change in (lambda: lose(table, "Bo"), table.stop, lambda: table.start(*FOUR)):
        refused(table, "not saved", change)
    grab(table, 1)
    assert (table.scramble, "not saved" in notices(table)["storage"]) == (None, True)
    table.journal.db.execute("PRAGMA query_only = OFF")
    lose(table, "Bo")
    assert (notices(table), SimTable(journal=table.journal).game) == ({}, table.game)


def scribble(path, start, length=4096):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * length)


@pytest.fixture
def saved(tmp_path):
    with hub_here(tmp_path) as hub:
        hub.post("/api/games", players=THREE)
        return hub.post("/api/rounds", spoonless="Bo")


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda path: scribble(path, 0), id="header"),
        pytest.param(lambda path: scribble(path, 4096), id="a page"),
        pytest.param(lambda path: path.write_bytes(path.read_bytes()[:9000]), id="cut short"),
        pytest.param(lambda path: path.write_bytes(b""), id="emptied"),
        pytest.param(
            lambda path: path.write_bytes(path.read_bytes().replace(b'"ruled"', b'"rul?d"')),
            id="an entry",
        ),
    ],
)
def test_a_damaged_journal_is_set_aside_and_the_backup_is_offered(tmp_path, saved, damage):
    damage(tmp_path / JOURNAL_FILE)
    damaged = (tmp_path / JOURNAL_FILE).read_bytes()
    with hub_here(tmp_path) as hub:
        assert (tmp_path / "damaged-1.sqlite3").read_bytes() == damaged
        assert hub.state()["version"] > saved["version"]
    with hub_here(tmp_path) as hub:
        assert [each["code"] for each in hub.state()["table"]["notices"]] == ["backup_offered"]
        restored = hub.post("/api/backup/restore")
        assert (restored["game"], restored["table"]) == (saved["game"], saved["table"])


def test_scores_that_went_with_a_damaged_log_of_commits_are_offered_back(tmp_path):
    with hub_process(tmp_path) as hub:
        hub.post("/api/games", players=THREE)
        shown = [hub.post("/api/rounds", spoonless=loser) for loser in THREE * 3][-1]
        backups.back_up(tmp_path / JOURNAL_FILE)
        hub.process.kill()
    log = tmp_path / f"{JOURNAL_FILE}-wal"
    scribble(log, log.stat().st_size * 3 // 4, 1)
    with hub_here(tmp_path) as hub:
        assert hub.post("/api/backup/restore")["game"] == shown["game"]


def test_damage_to_a_past_game_is_found_too(tmp_path, saved):
    with hub_here(tmp_path) as hub:
        hub.post("/api/games", players=FOUR)
    path = tmp_path / JOURNAL_FILE
    path.write_bytes(path.read_bytes().replace(b'"ruled"', b'"rul?d"'))
    exported = CliRunner().invoke(main, ["export", "--data", str(tmp_path)])
    assert (exported.exit_code, exported.stderr[:27]) == (2, "The saved games are damaged")
    with hub_here(tmp_path) as hub:
        hub.post("/api/backup/restore")
        assert hub.post(f"/api/games/{saved['game']['id']}/resume")["game"] == saved["game"]


def test_a_damaged_backup_or_lock_file_does_not_stop_the_hub(tmp_path, saved):
    for name in (JOURNAL_FILE, "backup.sqlite3", "hub.lock"):
        scribble(tmp_path / name, 0)
    with hub_here(tmp_path) as hub:
        assert hub.send("POST", "/api/backup/restore", {})[1]["code"] == "backup_damaged"
        assert hub.post("/api/games", players=THREE)["game"]["round"] == 1


def test_restoring_keeps_the_games_played_since(tmp_path, saved):
    scribble(tmp_path / JOURNAL_FILE, 0)
    with hub_here(tmp_path) as hub:
        since = hub.post("/api/games", players=FOUR)
        assert hub.post("/api/backup/restore")["game"] == since["game"]
        assert hub.post(f"/api/games/{saved['game']['id']}/resume")["game"] == saved["game"]


def test_a_declined_backup_is_kept_but_not_offered_again(tmp_path, saved):
    scribble(tmp_path / JOURNAL_FILE, 0)
    with hub_here(tmp_path) as hub:
        hub.post("/api/backup/decline")
    with hub_here(tmp_path) as hub:
        assert hub.state()["table"]["notices"] == []
    assert (tmp_path / "backup-1.declined").stat().st_size


def test_damage_in_a_large_journal_is_found_by_the_backup_which_it_does_not_spoil(
    tmp_path, saved, monkeypatch
):
    monkeypatch.setattr(opening, "CHECKED_AT_START_BYTES", 0)
    with closing(sqlite3.connect(tmp_path / JOURNAL_FILE)) as db:
        [page] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'results'").fetchone()
    scribble(tmp_path / JOURNAL_FILE, (page - 1) * 4096)
    with pytest.raises(Unavailable, match="restart the hub"):
        backups.back_up(tmp_path / JOURNAL_FILE)
    with hub_here(tmp_path) as hub:
        assert hub.post("/api/backup/restore")["game"] == saved["game"]


def test_a_journal_from_a_newer_hub_is_refused_untouched(tmp_path, saved):
    with closing(sqlite3.connect(tmp_path / JOURNAL_FILE)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(HubError, match="newer Spoonhub"):
        open_journal(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_wall_clock_that_jumps_changes_no_verdict(mocker):
    def evening():
        with SimTable() as table:
            for players in (FOUR, THREE):
                table.start(*players)
                table.lay()
                grab(table, 2, 1, 3)
                lose(table, "Bo", "Cy")
            restarted = SimTable(journal=table.journal)
            return restarted.state, restarted.rounds, [g.id for g in table.journal.games(9)]

    steady = evening()
    years = cycle([2026, 1970, 2099])
    mocker.patch("time.time", side_effect=lambda: (next(years) - 1970) * 3e7)
    mocker.patch("spoonhub.journal.store._wall_time", side_effect=lambda: f"{next(years)}-01-01")
    assert evening() == steady
