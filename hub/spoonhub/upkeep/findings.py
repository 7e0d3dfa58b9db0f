"""What the doctor's checks report, and the questions about this computer that they share."""

import os
import stat
import sys
from pathlib import Path
from typing import Literal

from msgspec import Struct

MODEL_FILE = Path("/proc/device-tree/model")


class Finding(Struct, frozen=True):
    level: Literal["ok", "note", "FAIL"]
    topic: str
    text: str  # of a failure: the cause, then the fix


def ok(topic: str, text: str) -> Finding:
    return Finding("ok", topic, text)


def note(topic: str, text: object) -> Finding:
    return Finding("note", topic, str(text))


def trouble(topic: str, text: object, matters: bool = True) -> Finding:
    """A failure only if this table needs the thing."""
    return Finding("FAIL" if matters else "note", topic, str(text))


def pi_model() -> str | None:
    try:
        model = MODEL_FILE.read_text(errors="replace")
    except OSError:
        return None
    return model.strip("\0\n") if "Raspberry Pi" in model else None


class Account(Struct, frozen=True):
    name: str
    uid: int
    groups: frozenset[int]

    def may_use(self, path: Path) -> bool:
        info = path.stat()
        shift = 6 if info.st_uid == self.uid else 3 if info.st_gid in self.groups else 0
        needed = 0o7 if stat.S_ISDIR(info.st_mode) else 0o6
        return (info.st_mode >> shift) & needed == needed


def hub_account(folder: Path) -> Account | None:
    """Under sudo all is allowed, so permissions are judged for the folder's owner instead."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return None
    import pwd

    try:
        user = pwd.getpwuid(folder.stat().st_uid)
    except (OSError, KeyError):
        return None
    groups = frozenset(os.getgrouplist(user.pw_name, user.pw_gid))
    return Account(user.pw_name, user.pw_uid, groups) if user.pw_uid else None
