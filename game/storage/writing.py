"""Writes a file whole or not at all."""

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from game.options.errors import UserError


def _move(draft: Path, path: Path) -> None:
    """Windows refuses to replace a file for as long as another process is reading it."""
    for _ in range(20):
        with contextlib.suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.05)
    draft.replace(path)


@contextlib.contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yields a place to make a file or folder, which then takes `path` whole or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
            yield Path(folder, path.name)
            _move(Path(folder, path.name), path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft of a file, which is on the disk before it replaces `path`."""
    with drafting(path) as draft:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())


def write_json(path: Path, content: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def new_file(path: Path, suffixes: tuple[str, ...]) -> Path:
    """A path that the user gave for output. Nothing of theirs is overwritten."""
    if path.suffix.lower() not in suffixes:
        raise UserError(f"{path} must end in {' or '.join(suffixes)}.")
    if path.exists():
        raise UserError(f"{path} exists already. Give another name, or move it first.")
    return path
