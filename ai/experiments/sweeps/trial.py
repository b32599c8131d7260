"""Trains and measures one of a sweep's runs, in a worker."""

import contextlib
import io
import itertools
import shutil
import tempfile
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path

from ai.experiments.sweeps.csv_files import Row
from ai.experiments.sweeps.design import FINAL_GAMES, Trial
from ai.experiments.sweeps.results import CURVE_COLUMNS
from ai.learners.user_code import allow_code
from ai.training.launcher import train
from ai.training.run_folder import Run, create_run
from game.options.errors import UserError
from game.storage.writing import drafting


@dataclass(frozen=True)
class Outcome:
    row: Row
    curve: list[Row] = field(default_factory=list)
    archive: bytes | None = None  # the run's folder, zipped


def _follows_plan(run: Run, trial: Trial) -> bool:
    with contextlib.suppress(UserError):
        return run.plan() == trial.plan
    return False


def run_of(trial: Trial, parent: Path) -> Run:
    """Under the trial's name, unless that run has since been trained further. Then it is a new one beside it."""
    run = Run(parent / trial.name)
    numbers = itertools.count(2)
    while run.folder.exists() and not _follows_plan(run, trial):
        run = Run(parent / f"{trial.name}-{next(numbers)}")
    return run


def _curve(trial: Trial, run: Run) -> list[Row]:
    from ai.training.metrics import read_metrics

    metrics = read_metrics(run.metrics)
    columns = {name: metrics[name].tolist() for name in CURVE_COLUMNS if name in metrics}
    tests = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    return trial.part.arms[trial.arm].regular_tests(tests, trial.plan.budget)


def _final_results(trial: Trial, run: Run, curve: list[Row]) -> Row:
    """The last test, as the papers report it; and fresh games on its own board and on the part's common one."""
    from ai.agents.bot import load_bot
    from game.core.evaluation import evaluate
    from game.core.players import Script
    from game.core.rng import game_seeds

    bot = load_bot(run.newest)
    measures = trial.plan.settings.measures[:2]
    row: Row = {"tests": len(curve), "seconds": round(run.written_status().seconds, 1), "size": bot.spec.board.board()}
    row |= {name: curve[-1][name] for name in measures}
    boards = {"own": bot.spec.board, "common": trial.part.common_board or trial.plan.settings}
    seeds = game_seeds("study", 0, FINAL_GAMES)
    means = {board: evaluate(board, bot, [Script(board, "scripted")], seeds).means() for board in set(boards.values())}
    for prefix, board in boards.items():
        row |= {f"{prefix}_{name}": means[board][name] for name in measures}
    return row


def run_trial(trial: Trial, parent: Path) -> Outcome:
    run = run_of(trial, parent)
    if not run.folder.exists():
        create_run(trial.plan, run.name, parent)
    allow_code(trial.plan.config)  # a trial comes from the user's own command
    state = train(run).state
    if state != "finished":
        return Outcome({"state": state})
    curve = _curve(trial, run)
    return Outcome(_final_results(trial, run, curve) | {"state": state}, curve)


def _packed(run: Run) -> bytes:
    return Path(shutil.make_archive(str(run.folder), "zip", run.folder)).read_bytes()


def unpack(archive: bytes, run: Run) -> None:
    with drafting(run.folder) as draft:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(draft)


def packed_new_run(trial: Trial) -> bytes:
    """Made here, where its opponents are to be found."""
    with tempfile.TemporaryDirectory() as scratch:
        return _packed(create_run(trial.plan, trial.name, Path(scratch)))


def run_trial_remotely(trial: Trial, new_run: bytes) -> Outcome:
    """For a worker that shares no disk with the sweep."""
    with tempfile.TemporaryDirectory() as scratch:
        run = Run(Path(scratch, trial.name))
        unpack(new_run, run)
        return replace(run_trial(trial, Path(scratch)), archive=_packed(run))
