"""Reads a run's `metrics.csv` as it grows."""

import io
from pathlib import Path

import numpy as np

from game.core.kernel import Array
from game.options.errors import UserError
from game.storage.formats import check_numbers, opening

VERSION = 1
PIECE = 48_000  # bytes parsed at a time: numpy holds up every other thread while it parses
SIZE_LIMIT = 1_000_000_000
REQUIRED = ("test", "games", "total_steps", "seconds", "version")


class Metrics:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._start_over()

    def _start_over(self) -> None:
        self.names: list[str] = []
        self._pieces: list[Array] = []
        self._offset, self._last_line = 0, b""

    def read_some(self) -> bool:
        """Takes in the next whole rows, and returns whether anything changed. A resumed run may have cut rows off."""
        if not self.path.exists():
            return False
        with opening(self.path, "metrics file", SIZE_LIMIT), self.path.open("rb") as file:
            file.seek(self._offset - len(self._last_line))
            if file.read(len(self._last_line)) != self._last_line:
                self._start_over()
                return True
            piece = file.read(PIECE)
            lines = piece[: piece.rfind(b"\n") + 1].splitlines(keepends=True)
            if not lines:
                return False
            names = self.names or lines[0].decode("utf-8-sig").strip().split(",")
            if missing := set(REQUIRED) - set(names):
                raise ValueError(f"it has no column {missing.pop()}")
            if rows := [line for line in lines[not self.names :] if line.strip()]:
                table = np.loadtxt(io.BytesIO(b"".join(rows)), delimiter=",", ndmin=2).reshape(len(rows), len(names))
                if table[:, names.index("version")].max() > VERSION:
                    raise UserError("A newer Fuse & Fang wrote these metrics. Upgrade to open them.")
                check_numbers([np.abs(table[:, np.array(names) != "loss"]).max()])  # a loss may truly overflow
                self._pieces.append(table)
            self.names, self._last_line = names, lines[-1]
            self._offset += sum(map(len, lines))
            return True

    def columns(self) -> dict[str, Array]:
        """Empty until there is a row."""
        if len(self._pieces) > 1:
            self._pieces = [np.concatenate(self._pieces)]
        return dict(zip(self.names, self._pieces[0].T, strict=True)) if self._pieces else {}


def read_metrics(path: Path) -> dict[str, Array]:
    metrics = Metrics(path)
    while metrics.read_some():
        pass
    return metrics.columns()


def cut_back(path: Path, tests: int) -> None:
    """Drops the rows after the first `tests`."""
    kept = 0
    if tests:
        with opening(path, "metrics file", SIZE_LIMIT):
            rows = path.read_bytes().splitlines(keepends=True)[: tests + 1]
            if len(rows) <= tests or not rows[-1].endswith(b"\n"):
                raise UserError("It has lost rows since the run was saved. Put the whole file back.")
            kept = sum(map(len, rows))
    with path.open("ab") as file:
        file.truncate(kept)
