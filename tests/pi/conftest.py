import pytest

from tests import hubs
from tests.pi.guest import Guest


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The guest, unplugged straight after its first pi/install, and what that printed."""
    guest = Guest(tmp_path_factory.mktemp("pi"))
    try:
        guest.plug_in()
        said = guest.install()
        guest.pull_plug()
        yield guest, said
    finally:
        guest.pull_plug()


@pytest.fixture
def pi(installed, monkeypatch):
    """The guest, running. Booting is slow, so a file's tests share it. Each lays its table."""
    monkeypatch.setattr(hubs, "PATIENCE_S", 300)
    guest, _ = installed
    if not guest.is_on:
        guest.plug_in()
    yield guest
    # pytest shows these if the test failed.
    print(guest.console.read_text(errors="replace"))
    if guest.is_on:
        print(guest.run("journalctl --unit spoonhub --lines 40"))
