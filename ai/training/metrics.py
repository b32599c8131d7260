"""Reads a run's `metrics.csv` as it grows, also after a spreadsheet has saved it."""

import csv
import re
from pathlib import Path

import numpy as np

from game.core.kernel import Array
from game.options.errors import UserError
from game.storage.formats import LARGEST_NUMBER, opening
from game.storage.sharing import retrying

VERSION = 1
CHUNK_BYTES = 48_000  # parsed at a time: numpy holds up every other thread while it parses
SIZE_LIMIT = 1_000_000_000
REQUIRED = ("test", "games", "total_steps", "seconds", "version")
EMPTY_CELL = re.compile(rb",(?=,)")  # which is how pandas saves NaN
NUMBERS = "Numbers need decimal points, and no thousands separators."


def cells(line: bytes) -> list[str]:
    text = line.decode("utf-8-sig", errors="replace")
    try:
        return [cell.strip() for cell in next(csv.reader([text]))]
    except csv.Error as error:
        raise ValueError(str(error)) from error


def is_blank(line: bytes) -> bool:
    return not line.strip(b', \t\r\n"')


def parse_header(line: bytes) -> list[str]:
    """The names of our columns, which end with `version`. Any after it are the user's own."""
    names = cells(line)
    if "version" not in names:
        for separator, word in ((b";", "semicolons"), (b"\t", "tabs")):
            if separator in line:
                raise UserError(f"Its columns are separated by {word}. Save it with commas, and with decimal points.")
        raise UserError("Its first line must name the columns, from 'test' to 'version'.")
    names = names[: names.index("version") + 1]
    for name in REQUIRED:
        if name not in names:
            raise UserError(f"It needs a column '{name}' before 'version'.")
    return names


def _fault_in(rows: list[bytes], names: list[str]) -> str:
    for row in rows:
        values = cells(row)
        if len(values) < len(names):
            return f"The row that starts '{values[0][:20]}' has {len(values)} of its {len(names)} cells."
        for name, value in zip(names, values, strict=False):
            try:
                float(value)
            except ValueError:
                advice = f"{NUMBERS} Put your own columns after 'version'."
                return f"'{value[:20]}' in the column '{name}' is not a number. {advice}"
    return "Its rows must hold plain numbers."


def parse_rows(rows: list[bytes], names: list[str]) -> Array:
    """A figure that was not measured is NaN."""
    rows = [EMPTY_CELL.sub(b",nan", row) if b",," in row else row for row in rows]
    try:
        table = np.loadtxt(rows, delimiter=",", quotechar='"', usecols=range(len(names)), ndmin=2, encoding="latin-1")
    except ValueError as error:
        raise UserError(_fault_in(rows, names)) from error
    if table[:, -1].max() > VERSION:
        raise UserError("A newer Fuse & Fang wrote these metrics. Upgrade to open them.")
    if not (table[:, -1] >= 1).all():
        raise UserError(f"Its rows do not fit its columns. {NUMBERS}")
    for name, column in zip(names, table.T, strict=True):
        if name in (*REQUIRED, "width", "height") and np.isnan(column).any():
            raise UserError(f"A row has no number in the column '{name}'.")
        if name != "loss" and (np.abs(column) > LARGEST_NUMBER).any():  # a loss may truly overflow
            raise UserError(f"A number in the column '{name}' is out of range.")
    return table


def is_whole(line: bytes, names: list[str]) -> bool:
    """A last row may lack its line end, or may be only half written."""
    if line.endswith((b"\n", b"\r")):
        return True
    values = cells(line)
    return 0 < len(names) <= len(values) and values[len(names) - 1] != ""


class Metrics:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._start_over()

    def _start_over(self) -> None:
        self.names: list[str] = []
        self._tables: list[Array] = []
        self._offset = 0
        self._last_line = b""

    def read_some(self) -> bool:
        """Takes in the next whole rows, and returns whether anything changed. A resumed run may have cut rows off."""
        if not self.path.exists():
            return False
        with opening(self.path, "metrics file", SIZE_LIMIT), retrying(lambda: self.path.open("rb")) as file:
            file.seek(self._offset - len(self._last_line))
            if file.read(len(self._last_line)) != self._last_line:
                self._start_over()
                return True
            chunk = file.read(CHUNK_BYTES)
            lines = chunk.splitlines(keepends=True)
            if len(chunk) == CHUNK_BYTES or (lines and not is_whole(lines[-1], self.names)):
                lines.pop()
            if not lines:
                return False
            self._take_in([line for line in lines if not is_blank(line)])
            self._last_line = lines[-1]
            self._offset += sum(map(len, lines))
            return True

    def _take_in(self, lines: list[bytes]) -> None:
        names = self.names
        if lines and not names:
            names = parse_header(lines.pop(0))
        if lines:
            self._tables.append(parse_rows(lines, names))
        self.names = names

    def columns(self) -> dict[str, Array]:
        """Empty until there is a row."""
        if not self._tables:
            return {}
        if len(self._tables) > 1:
            self._tables = [np.concatenate(self._tables)]
        return dict(zip(self.names, self._tables[0].T, strict=True))


def read_metrics(path: Path) -> dict[str, Array]:
    metrics = Metrics(path)
    while metrics.read_some():
        pass
    return metrics.columns()
