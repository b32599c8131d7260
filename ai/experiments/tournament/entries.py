"""The entries that a tournament's names, files and folders stand for."""

import itertools
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ai.agents.registry import PlayerRegistry
from ai.experiments.tournament.folders import Found, in_students_folder, in_teachers_folder
from game.core.settings import Settings
from game.options.errors import UserError, plain

MAX_ENTRIES = 200


@dataclass(frozen=True)
class Entry:
    name: str  # as `load_player` takes it
    title: str
    path: Path | None = None  # None for a player that is known by name
    refusal: str = ""  # why it cannot play

    @property
    def is_code(self) -> bool:
        return self.path is not None and self.path.suffix.lower() == ".py"


def _file_entry(found: Found, top: Path) -> Entry:
    return Entry(str(found.path), found.path.relative_to(top).as_posix(), found.path, found.refusal)


def _students_entries(folder: Path) -> list[Entry]:
    return [_file_entry(found, folder.parent) for found in in_students_folder(folder)]


def _entries_named(name: str, settings: Settings) -> list[Entry]:
    registry = PlayerRegistry()
    path = Path(name.strip()).expanduser()
    if not name.strip() or not path.exists() or plain(name) in map(plain, registry.names(settings)):
        return [Entry(name, registry.title(name, settings))]
    path = path.resolve()
    if not path.is_dir():
        return [_file_entry(Found(path), path.parent)]
    at_most = itertools.islice(in_teachers_folder(path), MAX_ENTRIES + 1)
    return [_file_entry(found, path) for found in at_most] or _students_entries(path)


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
    entries = _students_entries(path) if path.is_dir() else find_entries([name], settings)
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
