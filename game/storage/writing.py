"""Writes a file whole or not at all."""

import contextlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from game.options.errors import UserError
from game.storage.sharing import retrying

DRAFT_PREFIX = ".draft-"
STALE_SECONDS = 60


def _draft_folder(path: Path) -> Path:
    return path.with_name(DRAFT_PREFIX + uuid.uuid4().hex[:12])


@contextlib.contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yields a place to make a file or folder, which then takes `path` whole or not at all."""
    # Not tempfile's: on Windows it retries a forbidden folder without end, and its owner-only rights stay on the file.
    folder = _draft_folder(path)
    draft = folder / path.name
    try:
        folder.mkdir(parents=True)
        yield draft
        retrying(lambda: draft.replace(path))
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def delete_folder(folder: Path) -> None:
    """The folder goes whole or not at all: on Windows, one that holds an open file cannot be renamed."""
    hidden = _draft_folder(folder)
    retrying(lambda: folder.rename(hidden))
    shutil.rmtree(hidden, ignore_errors=True)


def delete_stale_drafts(folder: Path) -> None:
    """Clears away what processes left when they were killed as they wrote."""
    for draft in list(folder.glob(f"**/{DRAFT_PREFIX}*")):
        with contextlib.suppress(FileNotFoundError):  # its writer has just finished
            if time.time() - draft.stat().st_mtime > STALE_SECONDS:
                shutil.rmtree(draft, ignore_errors=True)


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
