"""A sweep's raw results: `runs.csv` with a row for each run, and `curves.csv` with a row for each test."""

from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

import numpy as np

from ai.experiments.sweeps.csv_files import Row, read_rows, write_rows
from ai.experiments.sweeps.design import Part, Trial
from game.core.kernel import Array
from game.options.errors import UserError
from game.storage.formats import check_numbers, opening

RUNS_FILE = "runs.csv"
CURVES_FILE = "curves.csv"
SIZE_LIMIT = 500_000_000
MEASURES = ("win_rate", "points", "score", "fill")
CURVE_COLUMNS = ("games", "total_steps", "width", "height", *MEASURES, "steps", "epsilon")
RUN_NUMBERS = ("seed", "tests", "seconds", *(games + name for games in ("", "own_", "common_") for name in MEASURES))


@dataclass
class Results:
    runs: dict[str, Row] = field(default_factory=dict)  # by run name
    curves: dict[str, list[Row]] = field(default_factory=dict)

    def add(self, trial: Trial, row: Row, curve: list[Row]) -> None:
        identity = {"part": trial.part.name, "arm": trial.arm, "seed": trial.plan.seed, "run": trial.name}
        self.runs[trial.name] = identity | row
        self.curves[trial.name] = curve

    def finished(self, part: Part, arm: str) -> list[Row]:
        wanted = (part.name, arm, "finished")
        rows = [row for row in self.runs.values() if (row["part"], row["arm"], row["state"]) == wanted]
        return sorted(rows, key=itemgetter("seed"))  # not as they arrived, which would change the bootstrap

    def arms_run(self, part: Part) -> list[str]:
        return [arm for arm in part.arms if self.finished(part, arm)]

    def finals(self, part: Part, arm: str, column: str) -> Array:
        return np.array([row[column] for row in self.finished(part, arm)])

    def tests(self, part: Part, arm: str, column: str) -> Array:
        """By run and test, for the points in training at which every run of the arm was tested."""
        axis = part.arms[arm].axis
        curves = [{test[axis]: test for test in self.curves[row["run"]]} for row in self.finished(part, arm)]
        shared = sorted(set.intersection(*map(set, curves)))
        return np.array([[curve[point][column] for point in shared] for curve in curves])

    def aligned(self, part: Part, arm: str, column: str) -> tuple[Array, Array]:
        """Points along the part's axis, and each run's values there. Those between its own tests are interpolated."""
        curves = [self.curves[row["run"]] for row in self.finished(part, arm)]
        points = [[test[part.axis] for test in curve] for curve in curves]
        values = [[test[column] for test in curve] for curve in curves]
        x = np.array(min(points, key=itemgetter(-1)))
        return x, np.array([np.interp(x, *run) for run in zip(points, values, strict=True)])

    def failures(self) -> dict[str, str]:
        """The reason, by run."""
        return {name: row.get("reason", "") for name, row in self.runs.items() if row["state"] != "finished"}

    def save(self, folder: Path) -> None:
        """The curves go first: a run counts as done once it is in `runs.csv`."""
        runs = sorted(self.runs.values(), key=itemgetter("part", "arm", "seed"))
        tests = [{"run": row["run"]} | test for row in runs for test in self.curves.get(row["run"], ())]
        write_rows(folder / CURVES_FILE, tests)
        write_rows(folder / RUNS_FILE, runs)


def _progress(test: Row) -> tuple[float, float]:
    return test.get("total_steps", 0), test.get("games", 0)


def load_results(folder: Path) -> Results:
    results = Results()
    if not (folder / RUNS_FILE).exists():
        return results
    with opening(folder / RUNS_FILE, "sweep's runs file", SIZE_LIMIT):
        for row in read_rows(folder / RUNS_FILE, RUN_NUMBERS):
            results.runs[row["run"]] = row | {"part": row["part"], "arm": row["arm"], "seed": int(row["seed"])}
        test_counts = {name: row["tests"] for name, row in results.runs.items() if row["state"] == "finished"}
        check_numbers(test_counts.values(), least=1)
    if not test_counts:
        return results
    with opening(folder / CURVES_FILE, "sweep's curves file", SIZE_LIMIT):
        for row in sorted(read_rows(folder / CURVES_FILE, CURVE_COLUMNS), key=_progress):  # its rows may be sorted
            results.curves.setdefault(row.pop("run"), []).append(row)
        for name, count in test_counts.items():
            if len(results.curves.get(name, ())) != count:
                raise UserError(f"It does not have the {count:g} tests that {RUNS_FILE} gives for {name}.")
    return results
