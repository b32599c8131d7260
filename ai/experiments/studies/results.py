"""A study's raw results: `runs.csv` with a row for each run, and `curves.csv` with a row for each test."""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from game.core.kernel import Array
from game.options.errors import UserError
from game.storage.formats import check_numbers, opening
from game.storage.spreadsheet import write_csv

Row = dict[str, Any]
SIZE_LIMIT = 500_000_000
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

    def failures(self) -> dict[str, str]:
        """The reason, by run."""
        return {name: row.get("reason", "") for name, row in self.runs.items() if row["state"] != "finished"}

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


def _read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        try:
            table = csv.DictReader(file)
            if "run" not in (table.fieldnames or ()):
                raise ValueError("it has no column of runs")
            rows = [
                {name: cell if name in _TEXT else float(cell) for name, cell in row.items() if cell} for row in table
            ]
        except csv.Error as error:
            raise ValueError(str(error)) from error
    check_numbers(cell for row in rows for cell in row.values() if isinstance(cell, float))
    return rows


def load_results(folder: Path) -> Results:
    results = Results()
    if (folder / "runs.csv").exists():
        with opening(folder / "runs.csv", "study's runs file", SIZE_LIMIT):
            for row in _read(folder / "runs.csv"):
                results.runs[row["run"]] = row | {"part": row["part"], "arm": row["arm"], "seed": int(row["seed"])}
            tests = {name: row["tests"] for name, row in results.runs.items() if row["state"] == "finished"}
        with opening(folder / "curves.csv", "study's curves file", SIZE_LIMIT):
            for row in _read(folder / "curves.csv") if tests else ():
                results.curves.setdefault(row.pop("run"), []).append(row)
            for name, count in tests.items():
                if len(results.curves.get(name, ())) != count:
                    raise UserError(f"It does not have the {count:g} tests that runs.csv gives for {name}.")
    return results
