"""Where saved bots and runs are kept, and the one set of names that all players share."""

import contextlib
import os
from pathlib import Path

from ai.agents.shipped import shipped_names
from game.options.errors import UserError, plain
from game.storage.folders import saves
from game.storage.names import file_name

NEWEST = Path("snapshots", "newest.safetensors")  # within a run's folder
RESERVED = ("human", "self", "wait", "random", "dodger", "scripted")


def runs_folder() -> Path:
    return saves() / "runs"


def bots_folder() -> Path:
    return saves() / "bots"


def run_folders() -> list[Path]:
    """The most recently active first."""
    if not runs_folder().is_dir():
        return []
    found = []
    for entry in os.scandir(runs_folder()):
        with contextlib.suppress(FileNotFoundError, PermissionError):  # deleted as we look
            if entry.is_dir() and not entry.name.startswith("."):
                found.append((entry.stat().st_mtime, entry.path))
    return [Path(path) for _, path in sorted(found, reverse=True)]


def taken_names() -> list[str]:
    runs = [folder.name for folder in run_folders()]
    bots = [path.stem for path in bots_folder().glob("*.safetensors")]
    return [*RESERVED, *shipped_names(), *runs, *bots]


def free_name(name: str, apart_from: str | None = None) -> str:
    """The name in its tidy form, once it is sure that no run, bot or built-in player has it."""
    name = file_name(name)
    if plain(name) in {plain(taken) for taken in taken_names() if taken != apart_from}:
        raise UserError(f"The name '{name}' is taken. Choose another, or go on with a run by `fusefang resume`.")
    return name


def fresh_name(stem: str) -> str:
    """The first of `stem-1`, `stem-2` and so on that is free."""
    taken = {plain(name) for name in taken_names()}
    number = 1
    while plain(f"{stem}-{number}") in taken:
        number += 1
    return f"{stem}-{number}"
