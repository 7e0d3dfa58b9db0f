"""Switches a headless Pi off, so that nobody has to pull its plug."""

import subprocess
from pathlib import Path

from spoonhub.data.errors import Unavailable

UNIT = "spoonhub.service"
CGROUPS = Path("/proc/self/cgroup")
_PATIENCE_S = 20


def available() -> bool:
    """Only as the service: a hub started by hand must never switch off somebody's laptop."""
    try:
        groups = CGROUPS.read_text(errors="replace").splitlines()
    except OSError:
        return False
    return any(group.endswith(f"/system.slice/{UNIT}") for group in groups)


def power_off() -> None:
    """Asks systemd to shut down, as the polkit rule that is installed with the service allows."""
    if not available():
        raise Unavailable(
            "Only the Pi's service can switch it off; shut this computer down the usual way.",
            "no_power_off",
        )
    command = ["systemctl", "poweroff", "--no-ask-password", "--no-wall"]
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_PATIENCE_S
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    else:
        if done.returncode == 0:
            return
        cause = " ".join(done.stderr.split()).rstrip(".") or f"exit status {done.returncode}"
    raise Unavailable(
        f"The Pi would not switch off ({cause}); run `sudo poweroff` on it, "
        "and `sudo pi/install` again to restore the permission.",
        "power_off_failed",
    )
