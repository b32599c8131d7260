"""Trains and measures one of a study's runs, in a worker."""

import contextlib
import itertools
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from ai.experiments.studies.designs import FINAL_GAMES, Trial
from ai.experiments.studies.results import Row
from ai.training.launcher import train
from ai.training.run_folder import Run, create_run
from game.options.errors import UserError

CURVE_COLUMNS = ("games", "total_steps", "width", "height", "win_rate", "points", "score", "fill", "steps", "epsilon")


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
    for prefix, board in (("own", bot.spec.board), ("common", trial.part.common_board)):
        if board:
            means = evaluate(board, bot, [Script(board, "scripted")], game_seeds("study", 0, FINAL_GAMES)).means()
            row |= {f"{prefix}_{name}": means[name] for name in measures}
    return row


def run_trial(trial: Trial, parent: Path) -> Outcome:
    run = run_of(trial, parent)
    if not run.folder.exists():
        create_run(trial.plan, run.name, parent)
    state = train(run).state
    if state != "finished":
        return Outcome({"state": state})
    curve = _curve(trial, run)
    return Outcome(_final_results(trial, run, curve) | {"state": state}, curve)


def run_trial_remotely(trial: Trial) -> Outcome:
    """For a worker that shares no disk with the study."""
    with tempfile.TemporaryDirectory() as scratch:
        outcome = run_trial(trial, Path(scratch))
        archive = shutil.make_archive(str(Path(scratch, "run")), "zip", Path(scratch, trial.name))
        return Outcome(outcome.row, outcome.curve, Path(archive).read_bytes())
