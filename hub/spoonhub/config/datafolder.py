"""Where the hub keeps its journal, table file and passcode."""

import os
from pathlib import Path

SERVICE_FOLDER = Path("/var/lib/spoonhub")
TABLE_FILE = "table.toml"


def find(given: Path | None = None) -> Path:
    """The folder asked for, else SPOONS_DATA, else the service's, else this user's."""
    if folder := given or os.environ.get("SPOONS_DATA"):
        # Absolute, because importing lgpio can change the working directory.
        return Path(folder).expanduser().absolute()
    if SERVICE_FOLDER.is_dir():
        return SERVICE_FOLDER
    import platformdirs

    return platformdirs.user_data_path("spoonhub", appauthor=False)
