"""Tells the entries in a teacher's folder from their helpers. Files are read, and never run."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ai.agents.source import imported_names, read_source
from game.options.errors import UserError, explain

MAIN_FILE = "bot.py"  # where a student has one, it is their entry and all else is its help
MAX_FILES = 10_000  # that are searched for one student's entry, or that lie loose
DEFINES_ACT = re.compile(r"^(def\s+act\b|act\s*[:=]|from\s.*\simport\s.*\bact\b)", re.MULTILINE)
WRONG_FORMS = {
    ".zip": "unzip it first",
    ".ipynb": "a notebook is no entry: export it as a .py file",
    ".py.txt": "its name must end in .py, not .py.txt",
}


class Found(NamedTuple):
    path: Path
    refusal: str = ""  # why it cannot play


def _has_suffix(path: Path, suffix: str) -> bool:
    return path.name.lower().endswith(suffix)


def _is_clutter(path: Path) -> bool:
    """What editors, archivers and Python leave behind."""
    return path.name.startswith(".") or path.name in ("__pycache__", "__MACOSX") or (path / "pyvenv.cfg").exists()


def _children(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _is_clutter(path))


def _main_file(paths: Iterable[Path]) -> Path | None:
    return next((path for path in paths if path.name.lower() == MAIN_FILE), None)


def _may_be_bot(source: str) -> bool:
    is_unreadable = "\0" in source  # its author is told why when it fails to load
    return is_unreadable or bool(DEFINES_ACT.search(source))


def _wrong_form(path: Path) -> str:
    return next((reason for suffix, reason in WRONG_FORMS.items() if _has_suffix(path, suffix)), "")


class Code:
    """The Python files that lie directly in one folder."""

    def __init__(self, children: list[Path]) -> None:
        self.sources = {path: read_source(path) for path in children if _has_suffix(path, ".py") and path.is_file()}
        self.main = _main_file(self.sources)
        self.bots = [path for path, source in self.sources.items() if path == self.main or _may_be_bot(source)]

    def imported_by(self, paths: Iterable[Path]) -> set[str]:
        return {name for path in paths for name in imported_names(self.sources[path]) if name != path.stem}

    def is_trained_bot(self, path: Path) -> bool:
        """Weights that code names are that code's."""
        return _has_suffix(path, ".safetensors") and not any(path.name in text for text in self.sources.values())


def _search(student: Path) -> Iterator[Path]:
    pending = [(student, False)]  # each folder, and whether one above it holds a bot
    searched = 0
    while pending:
        folder, is_below_bot = pending.pop(0)
        children = _children(folder)
        if main := _main_file(children):
            yield main
            continue
        searched += len(children)
        if searched > MAX_FILES:
            raise UserError(f"it holds over {MAX_FILES:,} files, and no {MAIN_FILE} at its top")
        code = Code(children)
        helpers = code.imported_by(code.bots)
        yield from (path for path in code.bots if path.stem not in helpers)
        for path in children:
            if path.is_dir():
                if path.name not in helpers and not path.is_symlink():
                    pending.append((path, is_below_bot or bool(code.bots)))
            elif code.is_trained_bot(path) and not is_below_bot:
                yield path


def in_students_folder(folder: Path, may_be_empty: bool = False) -> list[Found]:
    """One that has no entry is itself refused."""
    try:
        found = [Found(path) for path in _search(folder)]
        if found or may_be_empty:
            return found
        misnamed = [Found(path, reason) for path in _children(folder) if (reason := _wrong_form(path))]
    except (UserError, OSError) as error:
        return [Found(folder, explain(error).rstrip("."))]
    return misnamed[:1] or [Found(folder, "no .py file in it defines act(observation)")]


def in_teachers_folder(folder: Path) -> Iterator[Found]:
    """What lies directly in it is taken for someone's entry, unless another file uses it."""
    children = _children(folder)
    if len(children) > MAX_FILES:
        raise UserError(f"{folder} holds over {MAX_FILES:,} files. Put the entries in a folder of their own.")
    code = Code(children)
    imported = code.imported_by(code.sources)
    # Loose files belong to different people, so a bot that another imports is still an entry.
    helpers = code.imported_by([code.main] if code.main else [])
    for path in children:
        if path.is_dir():
            yield from in_students_folder(path, may_be_empty=path.name in imported)
        elif path in code.bots:
            if path.stem not in helpers:
                yield Found(path)
        elif path in code.sources:
            if path.stem not in imported:
                yield Found(path, "it defines no function act(observation)")
        elif code.is_trained_bot(path):
            yield Found(path)
        elif _wrong_form(path) and not path.with_suffix("").exists():
            yield Found(path, _wrong_form(path))
