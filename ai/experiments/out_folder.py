"""The folder that a sweep or a tournament writes to."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from game.options.errors import UserError

ELSEWHERE = "Give another folder with --out."


@contextlib.contextmanager
def locked(folder: Path, if_in_use: str) -> Iterator[None]:
    """Makes the folder, and keeps other commands out of it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / ".lock").acquire(timeout=0)
    except filelock.Timeout:
        raise UserError(if_in_use) from None
    with lock:
        yield
