"""Keeps a folder to one sweep, and other people's files in it as they are."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ai.experiments.out_folder import ELSEWHERE
from ai.experiments.sweeps.design import Part, Trial, checksum
from ai.experiments.sweeps.results import CURVES_FILE, RUNS_FILE, Results, load_results
from game.options.errors import UserError
from game.options.formatting import quantity

REPORT_FILE = "report.md"
CHECKSUM_LINE = re.compile(r"\n<!-- checksum (\w+) -->\n")


@dataclass(frozen=True)
class Sweep:
    """All that one folder holds, and how it is reported."""

    name: str  # for messages
    opening: str  # of its report
    parts: Sequence[Part]
    sections: Callable[[Results, Part, Path], Iterator[str]]  # a part's paragraphs; it draws its figures in the folder
    equal_budgets: bool = False  # a part's arms must all have trained for as long
    record: Callable[[], None] = lambda: None  # writes what else the folder needs, once it is locked


def with_checksum(report: str) -> str:
    """By which a later sweep can tell that someone has written in the report."""
    return f"{report}\n<!-- checksum {checksum(report)} -->\n"


def _is_our_report(sweep: Sweep, path: Path) -> bool:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if line := CHECKSUM_LINE.search(text):
        return line[1] == checksum(CHECKSUM_LINE.sub("", text))
    return text.startswith(sweep.opening)  # release 0.1.0 wrote no checksum


def _are_our_curves(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(100).replace('"', "").startswith("run,games,total_steps,")


def _foreign_files(sweep: Sweep, results: Results, folder: Path) -> Iterator[Path]:
    report = folder / REPORT_FILE
    if report.exists() and not _is_our_report(sweep, report):
        yield report
    curves = folder / CURVES_FILE
    if curves.exists() and not (folder / RUNS_FILE).exists() and not _are_our_curves(curves):
        yield curves
    parts_run = {row["part"] for row in results.runs.values()}
    for part in sweep.parts:
        if part.name not in parts_run:
            yield from filter(Path.exists, (folder / figure for figure in part.figures))


def _check_same_sweep(sweep: Sweep, results: Results, folder: Path) -> None:
    arms = {(part.name, arm) for part in sweep.parts for arm in part.arms}
    for name, row in results.runs.items():
        if (row["part"], row["arm"]) not in arms:
            raise UserError(f"{folder} holds {name}, which is no run of {sweep.name}. {ELSEWHERE}")


def _check_equally_trained(part: Part, results: Results, folder: Path) -> None:
    axis = part.first_arm.axis
    names = [row["run"] for arm in part.arms for row in results.finished(part, arm)]
    run_by_length = {results.curves[name][-1].get(axis, 0): name for name in names}
    if len(run_by_length) > 1:
        examples = ", ".join(f"{name} has {quantity(length)}" for length, name in run_by_length.items())
        raise UserError(
            f"{folder} holds runs of different budgets, which cannot be compared. In {axis}, {examples}. "
            f"Take the odd ones out of {RUNS_FILE}, or give another folder with --out."
        )


def _check_same_budget(trials: Sequence[Trial], results: Results, folder: Path) -> None:
    """Every run that the folder holds of a part must have the name that it would get under the budget now asked for."""
    by_part = {trial.part.name: trial for trial in trials}
    for name, row in results.runs.items():
        trial = by_part.get(row["part"])
        if trial and name != trial.part.run_name(row["arm"], row["seed"], trial.plan.budget):
            raise UserError(f"{folder} holds results of a study with another budget. {ELSEWHERE}")


def open_folder(sweep: Sweep, trials: Sequence[Trial], folder: Path) -> Results:
    """The results so far. Refuses a folder in which `trials` would mislead, or would replace someone's file."""
    results = load_results(folder)
    _check_same_sweep(sweep, results, folder)
    if path := next(_foreign_files(sweep, results, folder), None):
        raise UserError(f"This would replace {path}, which is not its own work. Move it, or give another --out.")
    if sweep.equal_budgets:
        _check_same_budget(trials, results, folder)
        for part in sweep.parts:
            _check_equally_trained(part, results, folder)
    return results
