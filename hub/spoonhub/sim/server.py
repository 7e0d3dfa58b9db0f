"""A real hub for tests: `spoons serve --sim` in a process of its own, on loopback."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from spoonhub.config.datafolder import TABLE_FILE
from spoonhub.sim.plain import Names, table_text

_STOP_S = 10


class Server(NamedTuple):
    """Where a running hub is, and the token that may change its score."""

    url: str
    token: str


@contextmanager
def serving(
    folder: Path,
    table: str = "",
    *,
    pads: Names | None = None,
    buttons: Names | None = None,
    seed: int = 0,  # taken, so that one marker serves both fixtures; real time repeats nothing
) -> Iterator[Server]:
    (folder / TABLE_FILE).write_text(table_text(table, pads, buttons), encoding="utf-8")
    token = secrets.token_urlsafe()
    command = [sys.executable, "-m", "spoonhub", "serve", "--sim", "--data", str(folder)]
    command += ["--host", "127.0.0.1", "--port", "0"]
    env = os.environ | {"SPOONS_TOKEN": token}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as hub:
        try:
            assert hub.stdout
            if not (greeting := hub.stdout.readline().split()):
                raise RuntimeError("The hub did not start; its reason is in the captured stderr.")
            yield Server(greeting[-1].rstrip("/"), token)
        finally:
            hub.terminate()
            try:
                hub.wait(_STOP_S)
            finally:
                hub.kill()
