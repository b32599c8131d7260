"""Where the program's own files and the user's are."""

import os
import re
from pathlib import Path

import platformdirs

ROOT = Path(__file__).resolve().parents[2]
ASSETS = ROOT / "assets"


def saves() -> Path:
    if chosen := os.environ.get("FUSEFANG_SAVES"):
        return Path(chosen).expanduser().absolute()
    if (ROOT / "run").is_file() and (ROOT / "pyproject.toml").is_file():
        return ROOT / "saves"
    return platformdirs.user_data_path("fusefang", appauthor=False)


def export_path(title: str, suffix: str) -> Path:
    """A path in the exports folder whose stem no file there has yet, whatever `title` holds."""
    folder = saves() / "exports"
    stem = re.sub(r"\W+", "-", title).strip("-")[:60].lower()
    taken = {path.stem for path in folder.glob("*")}
    number = 1
    while f"{stem}-{number}" in taken:
        number += 1
    return folder / f"{stem}-{number}{suffix}"
