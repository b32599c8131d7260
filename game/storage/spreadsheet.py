"""CSV files that a spreadsheet opens as they were meant."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from game.storage.writing import replacing


def _cell(value: object) -> object:
    """A leading apostrophe keeps text from being run as a formula or turned into a number or date."""
    return f"'{value}" if isinstance(value, Text) and not value[:1].isalpha() else value


class Text(str):
    """Marks a cell as a user's own text."""


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # The byte-order mark is what makes Excel read accents.
    with replacing(path) as draft, draft.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(map(_cell, row) for row in rows)
