import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from spoonhub.cli import main
from spoonhub.journal.opening import JOURNAL_FILE, open_journal
from spoonhub.sim.table import SimTable
from tests.games import THREE


def export(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)])


@pytest.fixture
def games(tmp_path):
    """A saved game, and its export."""
    (tmp_path / "data").mkdir()
    journal, _ = open_journal(tmp_path / "data")
    SimTable(journal=journal).start(*THREE)
    journal.close()
    exported = export().stdout_bytes
    assert b"Ann" in exported
    return exported


def test_it_writes_through_links_and_keeps_the_files_mode(tmp_path, games):
    real, soft, hard = (tmp_path / f"{name}.csv" for name in ("real", "soft", "hard"))
    real.touch(0o600)
    soft.symlink_to(real)
    hard.hardlink_to(real)
    export(soft)
    assert (hard.read_bytes(), real.stat().st_mode & 0o777) == (games, 0o600)
    assert soft.is_symlink()


def test_it_writes_into_a_named_pipe(tmp_path, games):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        export(tmp_path / "pipe")
        assert reader.read() == games


def test_it_writes_to_standard_output_by_any_name(games):
    assert export("-").stdout_bytes == games
    command = [sys.executable, "-m", "spoonhub", "export", "/dev/stdout"]
    assert subprocess.check_output(command) == games


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_one_sentence(games):
    result = export("/dev/full")
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)
    with os.fdopen(os.open("/dev/full", os.O_WRONLY), "wb") as full:
        command = [sys.executable, "-m", "spoonhub", "export"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def test_it_needs_no_room_in_the_data_folder(tmp_path, games):
    assert [file.name for file in (tmp_path / "data").iterdir()] == [JOURNAL_FILE]


def test_a_folder_that_is_another_users_gets_one_sentence(mocker):
    shut = PermissionError(13, "Permission denied", JOURNAL_FILE)  # staged, as root may use any
    mocker.patch("pathlib.Path.is_file", side_effect=shut)
    result = export()
    assert (result.exit_code, f"may not use {JOURNAL_FILE}; use sudo" in result.stderr) == (2, True)


def test_it_never_writes_over_the_journal(tmp_path, games):
    assert export(tmp_path / "data" / JOURNAL_FILE, "--format", "csv").exit_code == 2
    assert export().stdout_bytes == games
