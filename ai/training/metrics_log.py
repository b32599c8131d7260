"""Writes a run's `metrics.csv`: a row for each test."""

import csv
import os
from pathlib import Path

from ai.learners.learner import Progress
from ai.training.metrics import SIZE_LIMIT, VERSION, is_blank, is_whole, parse_header, parse_rows
from game.options.errors import UserError
from game.storage.formats import opening

Row = dict[str, str]


def row_for(number: int, progress: Progress, seconds: float) -> Row:
    test = progress.test
    assert test is not None
    row = {
        "test": str(number),
        "games": str(progress.games),
        "total_steps": str(progress.steps),
        "seconds": str(round(seconds, 3)),
    }
    if board := test.settings.board():
        row["width"], row["height"] = board.split("x")
    endings = {f"end: {name}": share for name, share in test.ending_shares().items()}
    for name, value in (test.means() | progress.metrics | endings).items():
        row[name] = f"{value:.6g}"
    row["version"] = str(VERSION)
    return row


class MetricsLog:
    """Rows wait in `unwritten`, and so in the checkpoint, while another program holds the file, as Excel does."""

    def __init__(self, path: Path, tests: int, unwritten: list[Row]) -> None:
        """Takes up the file at a checkpoint, and cuts off the rows that were logged after that."""
        self.path = path
        self.tests = tests
        self.unwritten = list(unwritten)
        self._names: list[str] = []
        self._line_is_open = False  # the file's last line has no line end
        written = tests - len(unwritten)
        size = self._size_of_first(written) if written else 0
        if path.exists() and path.stat().st_size > size:
            try:
                os.truncate(path, size)
            except PermissionError as error:
                raise UserError(f"{path} is read-only, or open in another program. Free it, and resume.") from error

    def _size_of_first(self, count: int) -> int:
        """The bytes up to the end of that many rows, once it is sure that the file holds our rows and no others."""
        with opening(self.path, "metrics file", SIZE_LIMIT):
            lines = self.path.read_bytes().splitlines(keepends=True)
            filled = [index for index, line in enumerate(lines) if not is_blank(line)]
            if not filled:
                raise UserError("It is empty. Put the whole file back.")
            header, *rows = filled
            self._names = parse_header(lines[header])
            if rows and not is_whole(lines[rows[-1]], self._names):
                rows.pop()
            if len(rows) < count:
                raise UserError("It has lost rows since the run was saved. Put the whole file back.")
            table = parse_rows([lines[index] for index in rows], self._names)
            for due, number in enumerate(table[:, self._names.index("test")], start=1):
                if number != due:
                    raise UserError(f"It has test {number:g} where test {due} should be. Put the rows back in order.")
            kept = lines[: rows[count - 1] + 1]
            self._line_is_open = not kept[-1].endswith((b"\n", b"\r"))
            return sum(map(len, kept))

    def add(self, row: Row) -> None:
        self.unwritten.append(row)
        self.tests += 1

    def flush(self) -> None:
        """The first row names the columns, and every later one is written by those names."""
        if not self.unwritten:
            return
        try:
            file = self.path.open("a", newline="", encoding="utf-8")
        except PermissionError:
            return
        names = self._names or list(self.unwritten[0])
        with file:
            writer = csv.DictWriter(file, names, restval="nan", extrasaction="ignore")
            if self._line_is_open:
                file.write("\r\n")
            if not self._names:
                writer.writeheader()
            writer.writerows(self.unwritten)
            file.flush()
            os.fsync(file.fileno())  # before any checkpoint that counts these rows as written
        self._names = names
        self._line_is_open = False
        self.unwritten = []
