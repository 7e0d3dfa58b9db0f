import pytest

from spoonhub.data.errors import HubError
from spoonhub.upkeep import power


@pytest.fixture
def run_in(stage, monkeypatch):
    return lambda group: monkeypatch.setattr(power, "CGROUPS", stage.write("cgroup", group))


@pytest.mark.parametrize(
    "group",
    [
        "0::/user.slice/user-1000.slice/session-2.scope\n",
        "0::/user.slice/user-1000.slice/user@1000.service/app.slice/spoonhub.service\n",
        "0::/system.slice/my-spoonhub.service\n",
    ],
)
def test_a_hub_started_any_other_way_cannot(stage, run_in, group):
    run_in(group)
    assert not power.available()
    with pytest.raises(HubError, match="Only the Pi's service"):
        power.power_off()
    assert stage.ran() == []


def test_a_computer_without_cgroups_cannot(stage, monkeypatch):
    monkeypatch.setattr(power, "CGROUPS", stage.root / "missing")
    assert not power.available()


def test_a_refusal_gives_the_cause_and_the_fix(stage, run_in):
    run_in("0::/system.slice/spoonhub.service\n")
    stage.command("systemctl", "echo 'Access denied.' >&2; exit 1")
    with pytest.raises(HubError, match=r"\(Access denied\).*sudo poweroff"):
        power.power_off()
