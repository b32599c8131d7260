"""Finds the entries that names and folders stand for. Files are read, and never run, to tell entries from helpers."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ai.agents.registry import PlayerRegistry
from game.core.settings import Settings
from game.options.errors import UserError, explain, plain

MAX_ENTRIES = 200
MAIN_FILE = "bot.py"  # where a student has one, it is their entry and all else is its help
LONGEST_SOURCE = 2_000_000  # characters that are read of a file
DEFINES_ACT = re.compile(r"^(def\s+act\b|act\s*[:=]|from\s.*\simport\s.*\bact\b)", re.MULTILINE)
IMPORT_LINE = re.compile(r"^\s*(?:import|from)\s[^#\n]*", re.MULTILINE)
NO_ACT = "it defines no function act(observation)"


@dataclass(frozen=True)
class Entry:
    name: str  # as `load_player` takes it
    title: str
    path: Path | None = None  # None for a player that is known by name
    refusal: str = ""  # why it cannot play

    @property
    def is_code(self) -> bool:
        return self.path is not None and self.path.suffix.lower() == ".py"


def _file_entry(path: Path, top: Path, refusal: str = "") -> Entry:
    return Entry(str(path), path.relative_to(top).as_posix(), path, refusal)


def _is_clutter(path: Path) -> bool:
    """What editors, archivers and Python leave behind."""
    is_tools = path.name.startswith(".") or path.name in ("__pycache__", "__MACOSX")
    return is_tools or (path / "pyvenv.cfg").exists()


def _source(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(LONGEST_SOURCE)


def _imported(source: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(IMPORT_LINE.findall(source))))


def _entries_under(folder: Path, top: Path) -> Iterator[Entry]:
    """What lies directly in `top` is taken for someone's entry, unless another file uses it."""
    children = sorted(path for path in folder.iterdir() if not _is_clutter(path))
    main = next((path for path in children if path.name.lower() == MAIN_FILE), None)
    if main and folder != top:
        yield _file_entry(main, top)
        return
    sources = {path: _source(path) for path in children if path.suffix.lower() == ".py" and path.is_file()}
    bots = [path for path, source in sources.items() if path == main or DEFINES_ACT.search(source)]
    imports = {path: _imported(source) - {path.stem} for path, source in sources.items()}
    imported = set().union(*imports.values())
    imported_by_bots = set().union(*(imports[path] for path in bots))
    # Loose files belong to different people, so one that another imports is still an entry.
    helpers = imports.get(main or top, set()) if folder == top else imported_by_bots
    for path in children:
        if path in bots:
            if path.stem not in helpers:
                yield _file_entry(path, top)
        elif path in sources:
            if folder == top and path.stem not in imported:
                yield _file_entry(path, top, NO_ACT)
        elif path.is_dir():
            if folder == top:
                yield from _submission(path, top, is_package=path.name in imported)
            elif path.name not in imported_by_bots and not path.is_symlink():
                yield from (entry for entry in _entries_under(path, top) if entry.is_code or not bots)
        elif path.suffix.lower() == ".safetensors":
            if not any(path.name in source for source in sources.values()):
                yield _file_entry(path, top)
        elif path.suffix.lower() in (".zip", ".ipynb") and folder == top and not path.with_suffix("").exists():
            yield _file_entry(path, top, "an entry is a .py file, or a folder that holds one")


def _submission(folder: Path, top: Path, is_package: bool = False) -> list[Entry]:
    try:
        found = list(itertools.islice(_entries_under(folder, top), MAX_ENTRIES + 1))
    except OSError as error:
        return [_file_entry(folder, top, explain(error))]
    if found or is_package:
        return found
    return [_file_entry(folder, top, "no .py file in it defines act(observation)")]


def _entries_named(name: str, settings: Settings) -> Iterator[Entry]:
    registry = PlayerRegistry()
    path = Path(name.strip()).expanduser()
    if not name.strip() or not path.exists() or plain(name) in map(plain, registry.names(settings)):
        yield Entry(name, registry.title(name, settings))
        return
    path = path.resolve()
    if not path.is_dir():
        yield _file_entry(path, path.parent)
        return
    yield from list(itertools.islice(_entries_under(path, path), MAX_ENTRIES + 1)) or _submission(path, path.parent)


def _told_apart(entries: list[Entry]) -> list[Entry]:
    """Files with one title get more of their paths."""
    while True:
        counts = Counter(entry.title for entry in entries)
        longer = list(entries)
        for index, entry in enumerate(entries):
            if entry.path and counts[entry.title] > 1:
                depth = len(Path(entry.title).parts) + 1
                longer[index] = replace(entry, title=Path(*entry.path.parts[-depth:]).as_posix())
        if longer == entries:
            return entries
        entries = longer


def printable(text: str) -> str:
    """For what entrants wrote, which must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in unicodedata.normalize("NFC", text))


def find_submission(name: str, settings: Settings) -> Entry:
    """The one entry that a file or folder would be, once it is put among a class's."""
    path = Path(name.strip()).expanduser().resolve()
    entries = _submission(path, path.parent) if path.is_dir() else find_entries([name], settings)
    if len(entries) > 1:
        titles = ", ".join(entry.title for entry in entries[:5])
        raise UserError(f"{name} would count as {len(entries)} entries: {titles}. Keep one, or name the file.")
    return entries[0]


def find_entries(names: Sequence[str], settings: Settings) -> list[Entry]:
    entries = [entry for name in names for entry in _entries_named(name, settings)]
    if len(entries) > MAX_ENTRIES:
        raise UserError(f"A tournament takes up to {MAX_ENTRIES} entries, and there are more.")
    for same, count in Counter(entry.path or entry.title for entry in entries).items():
        if count > 1:
            raise UserError(f"{same} is entered twice. Name each player once.")
    return [replace(entry, title=printable(entry.title)) for entry in _told_apart(entries)]
