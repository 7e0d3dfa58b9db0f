"""The passcode that people type, and the token that it buys."""

import os
import re
import secrets
from pathlib import Path

import msgspec

from spoonhub.config.files import write_whole
from spoonhub.data.errors import HubError

KEYS_FILE = "keys.json"


class Keys(msgspec.Struct, frozen=True):
    """A hub's two secrets. Saved as keys.json."""

    passcode: str
    token: str


def load(folder: Path) -> Keys:
    """The folder's keys, made on first use."""
    path = folder / KEYS_FILE
    try:
        keys = msgspec.json.decode(path.read_bytes(), type=Keys)
    except (FileNotFoundError, msgspec.DecodeError):
        return reset(folder)
    except OSError as error:
        raise HubError(
            f"{path} cannot be read ({error.strerror}); run this as its owner, or with sudo."
        ) from None
    return keys if re.fullmatch(r"[0-9]{6}", keys.passcode) and keys.token else reset(folder)


def reset(folder: Path) -> Keys:
    """New keys, which unpair every browser."""
    keys = Keys(f"{secrets.randbelow(10**6):06}", secrets.token_urlsafe(24))
    save(folder, keys)
    return keys


def save(folder: Path, keys: Keys) -> None:
    write_whole(folder / KEYS_FILE, msgspec.json.encode(keys), mode=0o600)


def program_token() -> str | None:
    return os.environ.get("SPOONS_TOKEN", "").strip() or None
