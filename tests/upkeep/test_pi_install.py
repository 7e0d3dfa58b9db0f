"""pi/install under a staging root. apt, pip and systemd are stand-ins."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from spoonhub.config import keys
from tests.hubs import Client
from tests.upkeep.stage import free_port

CLONE = Path(__file__).parents[2]


def install(*arguments, **env):
    return subprocess.run(
        [CLONE / "pi/install", *map(str, arguments)],
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.fixture(autouse=True)
def pi(stage):
    """Its Python makes a venv by copying the folder `template`."""
    stage.be_a_pi()
    stage.command("dpkg", "echo arm64")
    copy = f'[ "$2" != venv ] || {{ mkdir -p "$4" && cp -r "{stage.root}/template/bin" "$4"; }}'
    stage.command("python3", copy, at="usr/bin/python3")
    stage.command("venv-python", at="template/bin/python")
    stage.command("spoons-1", at="template/bin/spoons")


def installed(stage):
    """The venv that the `spoons` command leads to, and all that there are."""
    link = stage.root / "usr/local/bin/spoons"
    venvs = sorted(each.name for each in stage.root.glob("opt/spoonhub/*"))
    return link.resolve().parents[1].name if link.exists() else None, venvs


def test_one_command_gives_a_hub_that_the_card_lets_you_score_on(stage):
    spoons = f'"{sys.executable}" -m spoonhub'
    stage.command("spoons", f'exec {spoons} "$@"', at="template/bin/spoons")
    # Starts what the unit says, but on loopback and under the staging root.
    stage.command(
        "systemctl",
        f"""cd "{stage.root}"
        case $1 in
        is-active) kill -0 "$(cat pid)" ;;
        restart)
          {spoons} $(sed -n 's/^ExecStart=".*" //p' "{stage.unit}" |
            sed 's/0.0.0.0/127.0.0.1/; s| /var/| var/|') >log 2>&1 &
          echo $! >pid ;;
        esac""",
    )
    port = free_port()
    try:
        done = install("--port", port)
        assert done.returncode == 0, done.stdout
        secret = keys.load(stage.data)
        state = Client(port, secret.token).post("/api/games", players=["Ann", "Bo", "Cy"])
    finally:
        if (stage.root / "pid").exists():
            os.kill(int((stage.root / "pid").read_text()), signal.SIGTERM)
    assert state["game"]["spoons"] == 2
    assert secret.passcode in (stage.home / "spoonhub-card.html").read_text()
    assert secret.passcode not in done.stdout + (stage.root / "log").read_text()


@pytest.mark.parametrize(("architecture", "compiles"), [("arm64", False), ("armhf", True)])
def test_lgpio_comes_from_apt_and_only_32_bits_get_a_compiler(stage, architecture, compiles):
    stage.command("dpkg", f"echo {architecture}")
    assert install().returncode == 0
    (packages,) = stage.ran("apt-get install")
    assert "python3-lgpio" in packages
    assert ("gcc" in packages) == compiles
    assert "--system-site-packages" in stage.ran("python3 -m venv")[0]
    assert stage.ran("venv-python -m pip")[0].endswith(f" {CLONE.resolve()}")
    assert stage.ran("raspi-config") == ["raspi-config nonint do_i2c 0"]
    assert installed(stage) == ("a", ["a"])


def test_a_debian_computer_that_is_no_pi_gets_no_pi_things(stage):
    (stage.root / "proc/device-tree/model").unlink()
    assert install().returncode == 0
    assert [line for line in stage.ran() if "lgpio" in line or "raspi-config" in line] == []


def test_an_upgrade_replaces_the_hub_and_needs_no_apt(stage):
    stage.command("dpkg-query", "echo install ok installed")
    install()
    stage.command("spoons-2", at="template/bin/spoons")
    assert install().returncode == 0
    assert installed(stage) == ("b", ["b"])
    assert stage.ran("spoons-") == ["spoons-1 install-service", "spoons-2 install-service"]
    assert stage.ran("apt-get") == []


@pytest.mark.parametrize(("fails_on", "fix"), [("-m", "check the internet"), ("-c", "lgpio")])
def test_an_upgrade_that_cannot_be_built_leaves_the_old_hub_running(stage, fails_on, fix):
    install()
    stage.command("venv-python", f'[ "$1" != {fails_on} ]', at="template/bin/python")
    done = install()
    assert done.returncode == 2
    assert fix in done.stdout
    assert installed(stage) == ("a", ["a"])
    assert len(stage.ran("spoons-")) == 1


def test_an_upgrade_that_does_not_start_goes_back(stage):
    install()
    stage.write(stage.unit, 'ExecStart="spoons" serve --port 9000\n')
    stage.command("spoons-2", "exit 2", at="template/bin/spoons")
    assert install("--port", 9001).returncode == 2
    assert installed(stage)[0] == "a"
    assert stage.ran("spoons-")[1:] == [
        "spoons-2 install-service --port 9001",
        "spoons-1 install-service --port 9000",
    ]


def test_removal_keeps_the_games(stage):
    install()
    stage.write(stage.unit, "")
    journal = stage.write(stage.data / "journal.sqlite3", "games")
    assert install("--remove").returncode == 0
    assert stage.ran("systemctl")[0] == "systemctl disable --now spoonhub.service"
    assert installed(stage) == (None, [])
    assert not stage.unit.exists()
    assert journal.read_text() == "games"


@pytest.mark.parametrize(
    ("command", "at", "fix"),
    [("python3", "usr/bin/python3", "Bookworm or Trixie"), ("apt-get", None, "internet")],
)
def test_an_old_system_or_no_network_stops_it_early(stage, command, at, fix):
    stage.command(command, "exit 1", at=at)
    done = install()
    assert done.returncode == 2
    assert fix in done.stdout
    assert installed(stage) == (None, [])


@pytest.mark.parametrize("arguments", ["--remvoe", "--port", "--port 80", "--port x", "--remove 1"])
def test_a_mistyped_option_does_nothing(stage, arguments):
    assert install(*arguments.split()).returncode == 2
    assert stage.ran() == []
