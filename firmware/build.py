"""Builds one board's image as OUT/MODEL.elf and .hex. A warning about the sketch fails it."""

import shutil
import sys
import tempfile
from pathlib import Path

from spoonhub.data.errors import HubError
from spoonhub.upkeep import flashing

SKETCH = Path(__file__).resolve().parent / "spoonhub"


def build(model: str, out: Path, sketch: Path = SKETCH) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if warnings := flashing.build(model, Path(folder), sketch):
            raise HubError("\n".join(warnings))
        out.mkdir(parents=True, exist_ok=True)
        for suffix in ("hex", "elf"):
            shutil.copy(Path(folder) / f"{sketch.name}.ino.{suffix}", out / f"{model}.{suffix}")


if __name__ == "__main__":
    try:
        build(sys.argv[1], Path(sys.argv[2]))
    except HubError as error:
        sys.exit(str(error))
