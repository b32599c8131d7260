"""Where saved bots and runs are kept, and the names that built-in players have."""

import contextlib
import os
from pathlib import Path

from game.storage.folders import saves

SHIPPED = ("paper", "easy", "medium", "hard", "champion")
NEWEST = Path("snapshots", "newest.safetensors")  # within a run's folder
RESERVED = ("human", "self", "wait", "random", "dodger", "scripted", *SHIPPED)


def runs_folder() -> Path:
    return saves() / "runs"


def bots_folder() -> Path:
    return saves() / "bots"


def run_folders() -> list[Path]:
    """The most recently active first."""
    found = []
    for entry in os.scandir(runs_folder()) if runs_folder().is_dir() else ():
        with contextlib.suppress(FileNotFoundError):  # deleted as we look
            if entry.is_dir() and not entry.name.startswith("."):
                found.append((entry.stat().st_mtime, entry.path))
    return [Path(path) for _, path in sorted(found, reverse=True)]
