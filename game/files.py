"""Where files live, and how every one of ours is written and opened."""

import contextlib
import json
import os
import re
import tempfile
import time
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import platformdirs

from game.errors import UserError

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"
NAME_LIMIT = 60
LARGEST_NUMBER = 1e18


def saves() -> Path:
    if chosen := os.environ.get("FUSEFANG_SAVES"):
        return Path(chosen).expanduser().absolute()
    if (ROOT / "run").is_file() and (ROOT / "pyproject.toml").is_file():
        return ROOT / "saves"
    return platformdirs.user_data_path("fusefang", appauthor=False)


def tidy_name(text: str) -> str:
    """A name for a person, run or bot, with its spaces and accents in one form."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= NAME_LIMIT or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise UserError(f"A name needs 1 to {NAME_LIMIT} printable characters, not {text[:80]!r}.")
    return name


def file_name(text: str) -> str:
    """A name that is also safe as a file's name on Linux, macOS and Windows."""
    name = tidy_name(text)
    if re.search(r'[<>:"/\\|?*]|^[.-]|\.$', name):
        raise UserError(f"The name '{name}' cannot hold < > : \" / \\ | ? *, start with . or -, or end with a dot.")
    if re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE):
        raise UserError(f"Windows keeps the name '{name}' for itself. Choose another.")
    return name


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


@contextlib.contextmanager
def opening(path: Path, kind: str, limit: int | None = None) -> Iterator[None]:
    """Turns any fault met while making sense of a file into a message that names the file."""
    if not path.is_file():
        raise UserError(f"There is no {kind} at {path}.")
    if limit is not None and path.stat().st_size > limit:
        raise UserError(f"{path} is too large for a {kind}: the limit is {limit:,} bytes.")
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise UserError(f"{path} is damaged or is not a {kind} ({type(error).__name__}: {error}).") from error


def check_numbers(numbers: Iterable[float], least: float = -LARGEST_NUMBER) -> None:
    """For use within `opening`. Nothing that we write is near the limits, and NaN is outside them."""
    if not all(least <= number <= LARGEST_NUMBER for number in numbers):
        raise ValueError("a number is out of range")


def stamp(kind: str, version: int) -> dict[str, Any]:
    """The two fields that start every format of ours."""
    return {"format": f"fusefang {kind}", "version": version}


def check_stamp(content: dict[str, Any], kind: str, version: int) -> None:
    if content.get("format") != f"fusefang {kind}":
        raise UserError(f"This is not a Fuse & Fang {kind}.")
    if content["version"] > version:
        raise UserError(f"A newer Fuse & Fang wrote this {kind} (version {content['version']}). Upgrade to open it.")


@contextlib.contextmanager
def reading_json(path: Path, kind: str, version: int, limit: int = 1_000_000) -> Iterator[dict[str, Any]]:
    with opening(path, kind, limit):
        content = json.loads(path.read_bytes())
        check_stamp(content, kind, version)
        yield content


def export_path(title: str, suffix: str) -> Path:
    """A path in the exports folder whose stem no file there has yet, whatever `title` holds."""
    folder, stem = saves() / "exports", re.sub(r"\W+", "-", title).strip("-")[:60].lower()
    taken = {path.stem for path in folder.glob("*")}
    return next(folder / f"{stem}-{n}{suffix}" for n in range(1, len(taken) + 2) if f"{stem}-{n}" not in taken)


def new_file(path: Path, suffixes: tuple[str, ...]) -> Path:
    """A path that the user gave for output. Nothing of theirs is overwritten."""
    if path.suffix.lower() not in suffixes:
        raise UserError(f"{path} must end in {' or '.join(suffixes)}.")
    if path.exists():
        raise UserError(f"{path} exists already. Give another name, or move it first.")
    return path
