"""Runs a study's trials on workers, and keeps the results as they arrive."""

import contextlib
import io
import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

from ai.agents.locations import runs_folder
from ai.experiments.studies.designs import FINAL_GAMES, Trial
from ai.experiments.studies.results import Results, Row, load_results
from ai.experiments.workers import workers
from ai.training.launcher import train
from ai.training.processes import interruptions
from ai.training.run_folder import Run, create_run
from game.options.errors import UserError, explain
from game.options.formatting import counted, duration
from game.storage.writing import drafting

CURVE_COLUMNS = ("games", "total_steps", "width", "height", "win_rate", "points", "score", "fill", "steps", "epsilon")


def measure(trial: Trial, run: Run) -> tuple[Row, list[Row]]:
    """The last test, as the papers report it; and fresh games on its own board and on the part's common one."""
    from ai.agents.bot import load_bot
    from ai.training.metrics import read_metrics
    from game.core.evaluation import evaluate
    from game.core.players import Script
    from game.core.rng import game_seeds

    columns, bot, settings = read_metrics(run.metrics), load_bot(run.newest), trial.plan.settings
    kept = {name: columns[name].tolist() for name in CURVE_COLUMNS if name in columns}
    curve = [dict(zip(kept, values, strict=True)) for values in zip(*kept.values(), strict=True)]
    row: Row = {"tests": len(curve), "seconds": round(run.written_status().seconds, 1), "size": bot.spec.board.board()}
    row |= {name: curve[-1][name] for name in settings.measures[:2]}
    for prefix, board in (("own", bot.spec.board), ("common", trial.common_board)):
        if board:
            means = evaluate(board, bot, [Script(board, "scripted")], game_seeds("study", 0, FINAL_GAMES)).means()
            row |= {f"{prefix}_{name}": means[name] for name in settings.measures[:2]}
    return row, curve


def work(trial: Trial, parent: Path | None) -> tuple[Row, list[Row], bytes | None]:
    """Trains in `parent`. A worker that shares no disk is given none, and sends the run's folder back zipped."""
    with tempfile.TemporaryDirectory() as scratch:
        run = Run((parent or Path(scratch)) / trial.name)
        if not run.folder.exists():
            create_run(trial.plan, trial.name, run.folder.parent)
        if (state := train(run).state) != "finished":
            return {"state": state}, [], None
        row, curve = measure(trial, run)
        archive = (
            None if parent else Path(shutil.make_archive(str(Path(scratch, "run")), "zip", run.folder)).read_bytes()
        )
        return row | {"state": state}, curve, archive


def _unpack(archive: bytes, run: Run) -> None:
    if not run.folder.exists():
        with drafting(run.folder) as draft:
            zipfile.ZipFile(io.BytesIO(archive)).extractall(draft)


def _earlier_results(trials: Sequence[Trial], folder: Path) -> Results:
    results = load_results(folder)
    names = {(trial.part, trial.arm, trial.plan.seed): trial.name for trial in trials}
    for name, row in results.runs.items():
        if names.get((row["part"], row["arm"], row["seed"]), name) != name:
            raise UserError(f"{folder} holds results of a study with another budget. Give another folder with --out.")
    return results


def run_trials(
    trials: Sequence[Trial],
    folder: Path,
    cores: int,
    cluster: str | None,
    announce: Callable[[str], None],
    on_progress: Callable[[float, str], None],
) -> tuple[Results, bool]:
    """Skips what `folder` already holds. Returns the results, and whether it ran to the end."""
    results = _earlier_results(trials, folder)
    todo = [trial for trial in trials if results.runs.get(trial.name, {}).get("state") != "finished"]
    if not todo:
        return results, True
    total, done, start = sum(trial.seconds for trial in todo), 0.0, time.monotonic()
    with interruptions() as interrupted, workers(cores, len(todo), cluster) as (executor, at_once):
        announce(
            f"{counted(len(todo), 'run')} to do, {at_once} at a time: "
            f"about {duration(total / at_once)} on a fast processor."
        )
        pending = {executor.submit(work, trial, None if cluster else runs_folder()): trial for trial in todo}
        while pending and not interrupted.is_set():
            for job in wait(pending, 0.5, FIRST_COMPLETED).done:
                trial = pending.pop(job)
                try:
                    row, results.curves[trial.name], archive = job.result()
                except Exception as error:  # it is reported as failed, and the others go on
                    row, archive = {"state": "failed", "reason": explain(error) or type(error).__name__}, None
                if archive:
                    _unpack(archive, Run(runs_folder() / trial.name))
                if row["state"] != "stopped":
                    results.runs[trial.name] = {
                        "part": trial.part,
                        "arm": trial.arm,
                        "seed": trial.plan.seed,
                        "run": trial.name,
                    } | row
                    results.save(folder)
                done += trial.seconds
                on_progress(
                    done / total,
                    f"{len(pending)} to go, {duration((time.monotonic() - start) * (total - done) / done)} left",
                )
        for job, trial in reversed(pending.items()):
            if not job.cancel():
                _stop(job, Run(runs_folder() / trial.name))
    return results, all(trial.name in results.runs for trial in trials)


def _stop(job: Future[Any], run: Run) -> None:
    """Keeps asking, since a run that is only just starting clears old requests."""
    while not job.done():
        if run.folder.exists():
            with contextlib.suppress(OSError):
                run.ask("stop")
        time.sleep(0.1)
