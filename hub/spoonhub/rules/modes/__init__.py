"""The game modes, one to a module."""

from spoonhub.data.errors import HubError, likely
from spoonhub.rules.mode import Mode
from spoonhub.rules.modes.classic import Classic
from spoonhub.rules.modes.letters import Letters
from spoonhub.rules.modes.regal import Regal

MODES: dict[str, Mode] = {mode.id: mode for mode in (Letters(), Classic(), Regal())}
USUAL = Letters.id


def find(name: str) -> Mode:
    if name not in MODES:
        raise HubError(f'There is no game "{name[:40]}"; {likely(name, MODES)}', "unknown_mode")
    return MODES[name]
