"""A study's raw results: `runs.csv` with a row for each run, and `curves.csv` with a row for each test."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from game.files import opening
from game.kernel import Array
from game.spreadsheet import write_csv

Row = dict[str, Any]
_TEXT = ("part", "arm", "run", "state", "reason", "size")


@dataclass
class Results:
    runs: dict[str, Row] = field(default_factory=dict)  # by run name
    curves: dict[str, list[Row]] = field(default_factory=dict)

    def finished(self, part: str, arm: str) -> list[Row]:
        return [row for row in self.runs.values() if (row["part"], row["arm"], row["state"]) == (part, arm, "finished")]

    def finals(self, part: str, arm: str, column: str) -> Array:
        return np.array([row[column] for row in self.finished(part, arm)])

    def tests(self, part: str, arm: str, column: str) -> Array:
        """By run and test."""
        return np.array([[test[column] for test in self.curves[row["run"]]] for row in self.finished(part, arm)])

    def arms(self, part: str) -> list[str]:
        return list(
            dict.fromkeys(row["arm"] for row in self.runs.values() if (row["part"], row["state"]) == (part, "finished"))
        )

    def save(self, folder: Path) -> None:
        """The curves go first: a run counts as done once it is in `runs.csv`."""
        names = sorted(
            self.runs, key=lambda name: (self.runs[name]["part"], self.runs[name]["arm"], self.runs[name]["seed"])
        )
        _write(folder / "curves.csv", [{"run": name} | test for name in names for test in self.curves.get(name, ())])
        _write(folder / "runs.csv", [self.runs[name] for name in names])


def _write(path: Path, rows: list[Row]) -> None:
    header = list(dict.fromkeys(name for row in rows for name in row))
    cells = (
        [f"{value:.10g}" if isinstance(value := row.get(name), float) else value for name in header] for row in rows
    )
    write_csv(path, header, cells)


def _read(path: Path) -> Iterable[Row]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            yield {name: cell if name in _TEXT else float(cell) for name, cell in row.items() if cell}


def load_results(folder: Path) -> Results:
    results = Results()
    if (folder / "runs.csv").exists():
        with opening(folder / "curves.csv", "study's curves file"):
            for row in _read(folder / "curves.csv"):
                results.curves.setdefault(row.pop("run"), []).append(row)
        with opening(folder / "runs.csv", "study's runs file"):
            for row in _read(folder / "runs.csv"):
                if row["state"] == "finished" and len(results.curves[row["run"]]) != row["tests"]:
                    raise ValueError(f"curves.csv lacks some of the tests of {row['run']}")
                results.runs[row["run"]] = row | {"part": row["part"], "arm": row["arm"], "seed": int(row["seed"])}
    return results
