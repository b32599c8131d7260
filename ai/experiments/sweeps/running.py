"""Runs a sweep's trials on workers, and keeps the results as they arrive."""

import contextlib
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from pathlib import Path

from ai.agents.locations import runs_folder
from ai.experiments.out_folder import locked
from ai.experiments.sweeps.design import Trial
from ai.experiments.sweeps.folder import Sweep, open_folder
from ai.experiments.sweeps.results import Results
from ai.experiments.sweeps.trial import Outcome, packed_new_run, run_of, run_trial, run_trial_remotely, unpack
from ai.experiments.workers import time_left, workers
from ai.training.interruptions import interruptions
from game.options.errors import explain
from game.options.formatting import counted, duration

# Saving rewrites the CSVs, so it waits until they would grow by this share: all saves together then take linear time.
# A kill loses no training by it, since the runs themselves are kept.
UNSAVED_SHARE = 0.05


def run_trials(
    sweep: Sweep,
    trials: Sequence[Trial],
    folder: Path,
    cores: int,
    cluster: str | None,
    announce: Callable[[str], None],
    on_progress: Callable[[float, str], None],
) -> tuple[Results, bool]:
    """Skips what `folder` already holds. Returns the results, and whether it ran to the end."""
    results = open_folder(sweep, trials, folder)
    if not _still_to_do(trials, results):
        return results, True
    with locked(folder, f"Another study or sweep is writing to {folder}. Wait, or give another --out."):
        results = open_folder(sweep, trials, folder)  # another sweep may have added to it before the lock was ours
        sweep.record()
        todo = _still_to_do(trials, results)
        with interruptions() as interrupted, workers(cores, len(todo), cluster) as (executor, at_once):
            announce(_forecast(todo, at_once))
            with _submitted(executor, todo, remote=cluster is not None) as jobs:
                collect(_with_progress(_outcomes(jobs, interrupted), todo, on_progress), results, folder)
    return results, all(trial.name in results.runs for trial in trials)


def _forecast(todo: Sequence[Trial], at_once: int) -> str:
    work = f"{counted(len(todo), 'run')} to do, {at_once} at a time"
    if seconds := sum(trial.seconds or 0 for trial in todo):
        return f"{work}: about {duration(seconds / at_once)} on a fast processor."
    return f"{work}."


def _still_to_do(trials: Sequence[Trial], results: Results) -> list[Trial]:
    return [trial for trial in trials if results.runs.get(trial.name, {}).get("state") != "finished"]


@contextlib.contextmanager
def _submitted(executor: Executor, trials: Sequence[Trial], remote: bool) -> Iterator[dict[Future[Outcome], Trial]]:
    """On the way out, stops the jobs that have not ended."""
    if remote:
        jobs = {executor.submit(run_trial_remotely, trial, packed_new_run(trial)): trial for trial in trials}
    else:
        jobs = {executor.submit(run_trial, trial, runs_folder()): trial for trial in trials}
    try:
        yield jobs
    finally:
        running = [job for job in reversed(jobs) if not job.cancel()]
        while running := [job for job in running if not job.done()]:
            for job in running:
                _ask_to_stop(jobs[job])  # again and again, since a run that is only just starting clears old requests
            time.sleep(0.1)


def _ask_to_stop(trial: Trial) -> None:
    run = run_of(trial, runs_folder())
    if run.folder.exists():
        with contextlib.suppress(OSError):
            run.ask("stop")


def _outcome_of(job: Future[Outcome]) -> Outcome:
    try:
        return job.result()
    except Exception as error:  # it is reported as failed, and the others go on
        return Outcome({"state": "failed", "reason": explain(error) or type(error).__name__})


def _outcomes(jobs: dict[Future[Outcome], Trial], interrupted: threading.Event) -> Iterator[tuple[Trial, Outcome]]:
    """As they arrive. A job that has been yielded is taken out of `jobs`, which frees its archive."""
    ended: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
    for job in jobs:
        job.add_done_callback(ended.put)
    while jobs:
        try:
            job = ended.get(timeout=0.2)
        except queue.Empty:
            if interrupted.is_set():
                return
            continue
        if interrupted.is_set():  # the same signal may have killed the worker, which is no failure of its run
            return
        yield jobs.pop(job), _outcome_of(job)


def _with_progress(
    outcomes: Iterator[tuple[Trial, Outcome]], todo: Sequence[Trial], on_progress: Callable[[float, str], None]
) -> Iterator[tuple[Trial, Outcome]]:
    total = sum(trial.seconds or 1 for trial in todo)
    done = 0.0
    start = time.monotonic()
    for count, (trial, outcome) in enumerate(outcomes, 1):
        yield trial, outcome
        done += trial.seconds or 1
        on_progress(done / total, f"{len(todo) - count} to go, {time_left(start, done / total)}")


def _unpack(archive: bytes, trial: Trial) -> None:
    run = run_of(trial, runs_folder())
    if not run.folder.exists():
        unpack(archive, run)


def collect(outcomes: Iterator[tuple[Trial, Outcome]], results: Results, folder: Path) -> None:
    unsaved = 0
    try:
        for trial, outcome in outcomes:
            if outcome.archive:
                _unpack(outcome.archive, trial)
            if outcome.row["state"] == "stopped":
                continue
            results.add(trial, outcome.row, outcome.curve)
            unsaved += 1
            if unsaved >= UNSAVED_SHARE * len(results.runs):
                results.save(folder)
                unsaved = 0
    finally:
        if unsaved:
            results.save(folder)
