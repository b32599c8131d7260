"""The one loop around every learner: saving, stopping, pausing, resuming and logging."""

import contextlib
import csv
import os
import shutil
import time
import traceback
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ai.agents.registry import load_player
from ai.agents.tensors import all_arrays, checksum, reading_tensors, save_tensors
from ai.learners.learner import Progress
from ai.training import metrics
from ai.training.run_folder import Run, Status
from game.options.errors import UserError, explain
from game.storage.formats import Format

CHECKPOINT_FORMAT = Format("checkpoint")
HEADER = ("learner", "status", "tests", "spacing", "kept")  # what a checkpoint holds beside its arrays
SHOW_EVERY = 0.5  # seconds between new weights for the viewer
SAVE_EVERY = 5.0  # seconds between checkpoints, at the least
SAVING_SHARE = 0.01  # of the time, at the most
HISTORY_BYTES, HISTORY_LENGTH = 80_000_000, 64
CURVE_LENGTH = 40
LARGEST_WEIGHT = 1e6


class Trainer:
    """The checkpoint is the truth. Whatever was logged after it is cut off on resuming, and then made again."""

    def __init__(self, run: Run) -> None:
        self.run, self.plan = run, run.plan()
        self.learner = self.plan.config.make_learner(self.plan.settings, self.plan.seed, load_player)
        self.status = Status(size=self.learner.bot().spec.board.board())
        self.tests = 0
        self.spacing = 1  # tests from one kept snapshot to the next
        self.kept: list[tuple[int, int]] = []  # the test number and steps of each
        if run.checkpoint.exists():
            self._restore()
        else:
            self._keep_snapshot()
        self._cut_back()

    def _restore(self) -> None:
        with reading_tensors(self.run.checkpoint, CHECKPOINT_FORMAT) as (file, header):
            arrays = all_arrays(file)
            found = checksum(arrays, {name: header[name] for name in HEADER})
            if header.get("checksum", found) != found:  # kernels trust the states in it, and check no bounds
                raise ValueError("its checksum is wrong")
            self.learner.restore(arrays, header["learner"])
            self.status = Status(**header["status"])
            self.tests, self.spacing = int(header["tests"]), int(header["spacing"])
            self.kept = [(int(test), int(steps)) for test, steps in header["kept"]]

    def _cut_back(self) -> None:
        metrics.cut_back(self.run.metrics, self.tests)
        self._drop_unkept_snapshots()
        for draft in self.run.folder.glob("**/.draft-*"):
            if time.time() - draft.stat().st_mtime > 60:  # left by a process that was killed as it wrote
                shutil.rmtree(draft, ignore_errors=True)

    def _drop_unkept_snapshots(self) -> None:
        for path in set(self.run.history()) - {self.run.snapshot(steps) for _, steps in self.kept}:
            path.unlink()

    def _keep_snapshot(self) -> None:
        """When the history is full, every second snapshot goes, and from then on half as many are taken."""
        if self.tests % self.spacing == 0:
            path = self.run.snapshot(self.status.steps)
            self.learner.bot().save(path)
            self.kept.append((self.tests, self.status.steps))
            if len(self.kept) > min(HISTORY_LENGTH, max(HISTORY_BYTES // path.stat().st_size - 1, 1)):
                self.spacing *= 2
                self.kept = [kept for kept in self.kept if kept[0] % self.spacing == 0]
                self._drop_unkept_snapshots()

    def _log(self, progress: Progress) -> None:
        assert progress.test is not None
        test, status = progress.test, self.status
        row: dict[str, Any] = {
            "test": self.tests + 1,
            "games": status.games,
            "total_steps": status.steps,
            "seconds": round(status.seconds, 3),
        }
        if board := test.settings.board():
            row["width"], row["height"] = board.split("x")
        figures = (
            test.means() | progress.metrics | {f"end: {name}": share for name, share in test.ending_shares().items()}
        )
        row |= {name: f"{value:.6g}" for name, value in figures.items()} | {"version": metrics.VERSION}
        with self.run.metrics.open("a", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([row.values()] if self.tests else [row.keys(), row.values()])
            file.flush()
            os.fsync(file.fileno())  # before any checkpoint that counts this row
        self.tests += 1
        score = test.means()[test.settings.score]
        curve = status.curve[:: 2 if len(status.curve) >= CURVE_LENGTH else 1]
        stride = 1 << ((self.tests - 1) // CURVE_LENGTH).bit_length()
        self.status = replace(
            status,
            best=score if status.best is None else max(status.best, score),
            curve=[*curve, round(score, 2)] if (self.tests - 1) % stride == 0 else status.curve,
        )
        self._keep_snapshot()

    def _check_weights(self) -> None:
        if not all(np.abs(weights).max() < LARGEST_WEIGHT for weights in self.learner.bot().weights.values()):
            raise UserError(
                f"The weights diverged after {self.status.steps:,} steps. The last good checkpoint is kept. "
                "Start a run with a lower learning rate."
            )

    def show(self, state: str) -> None:
        self.status = replace(self.status, state=state)
        self.learner.bot().save(self.run.newest)
        self.run.write_status(self.status)

    def save(self) -> None:
        arrays, counters = self.learner.state()
        header = dict(zip(HEADER, (counters, asdict(self.status), self.tests, self.spacing, self.kept), strict=True))
        header["checksum"] = checksum(arrays, header)
        save_tensors(self.run.checkpoint, CHECKPOINT_FORMAT, arrays, header)

    def _note(self, progress: Progress, seconds: float) -> None:
        """`seconds` is how long the learner took over this piece."""
        status = self.status
        speed = (progress.steps - status.steps) / max(seconds, 1e-9)
        total = status.seconds + seconds
        self.status = replace(
            status,
            spent=progress.spent,
            games=progress.games,
            steps=progress.steps,
            seconds=total,
            steps_per_second=speed if not status.steps_per_second else 0.9 * status.steps_per_second + 0.1 * speed,
            seconds_left=max(self.plan.budget - progress.spent, 0) * total / progress.spent if progress.spent else None,
            size=progress.board.board(),
        )

    def train(self, stopped: Callable[[], bool], on_status: Callable[[Status], None]) -> Status:
        self.show("training")
        last = next_show = time.monotonic()
        next_save = last + SAVE_EVERY
        for progress in self.learner.train(self.plan.budget):
            self._note(progress, time.monotonic() - last)
            self._check_weights()
            if progress.test:
                self._log(progress)
            if self.run.request() == "pause":
                self.save()
                self.show("paused")
                while self.run.request() == "pause" and not stopped():
                    time.sleep(0.1)
                self.show("training")
            if stopped():
                break
            if (now := time.monotonic()) >= next_show:
                self.show("training")
                next_show = now + max(SHOW_EVERY, (time.monotonic() - now) / SAVING_SHARE)
            if (now := time.monotonic()) >= next_save:
                self.save()
                next_save = now + max(SAVE_EVERY, (time.monotonic() - now) / SAVING_SHARE)
            on_status(self.status)
            last = time.monotonic()
        self.save()
        self.show("finished" if self.status.spent >= self.plan.budget else "stopped")
        return self.status


def train_locked(run: Run, stopped: Callable[[], bool], on_status: Callable[[Status], None]) -> Status:
    """Trains a run whose lock is held. A failure is written to the folder for the viewer, then raised."""
    try:
        with np.errstate(all="ignore"):  # diverging weights are caught and explained
            return Trainer(run).train(stopped, on_status)
    except Exception as error:
        run.check_still_there()
        with contextlib.suppress(OSError):
            run.write_status(replace(run.written_status(), state="failed", reason=explain(error)))
            with run.log.open("a", encoding="utf-8") as log:
                traceback.print_exc(file=log)
        raise
