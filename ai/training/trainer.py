"""The one loop around every learner: saving, stopping, pausing, resuming and logging."""

import contextlib
import math
import time
import traceback
from array import array
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ai.learners.learner import Progress
from ai.training.checkpoint import Checkpoint, load_checkpoint
from ai.training.clock import AwakeClock
from ai.training.metrics import read_metrics
from ai.training.metrics_log import MetricsLog, row_for
from ai.training.players import copy_players, player_loader
from ai.training.queueing import CoreSlot
from ai.training.run_folder import Run
from ai.training.snapshots import Snapshots
from ai.training.status import Status, even_curve
from game.options.errors import UserError, explain
from game.storage.formats import opening
from game.storage.writing import delete_stale_drafts

PUBLISH_EVERY = 0.5  # seconds between new weights for the viewer, at the least
SAVE_EVERY = 5.0  # seconds between checkpoints, at the least
SAVING_SHARE = 0.01  # of the time that each of the two may take
LARGEST_WEIGHT = 1e6


class Periodic:
    """An action to repeat every `interval` seconds, or less often if it is slow."""

    def __init__(self, action: Callable[[], None], interval: float) -> None:
        self._action = action
        self._interval = interval
        self._due = time.monotonic() + interval

    def run_if_due(self) -> None:
        start = time.monotonic()
        if start >= self._due:
            self._action()
            duration = time.monotonic() - start
            self._due = start + max(self._interval, duration / SAVING_SHARE)


class Trainer:
    """The checkpoint is the truth. Whatever was logged after it is cut off on resuming, and then made again."""

    def __init__(self, run: Run) -> None:
        run.check_resumable()
        self.run = run
        self.plan = run.plan()
        self.plan.settings.check_encoding(self.plan.config.encoding, self.plan.encoding_version)
        self._has_checkpoint = run.checkpoint.exists()
        checkpoint = load_checkpoint(run.checkpoint) if self._has_checkpoint else Checkpoint()
        self.log = MetricsLog(run.metrics, checkpoint.tests, checkpoint.unwritten_rows)
        self.snapshots = Snapshots(run, checkpoint.snapshots)
        if not checkpoint.players_copied and not run.players.exists():  # release 0.1.0 made no copies
            copy_players(self.plan, run.players)
        load_player = player_loader(self.plan, run.players)
        self.learner = self.plan.config.make_learner(self.plan.settings, self.plan.seed, load_player)
        if self._has_checkpoint:
            with opening(run.checkpoint, "checkpoint"):
                self.learner.restore(checkpoint.arrays, checkpoint.counters)
            self.status = checkpoint.status
        else:
            self.status = Status(size=self.learner.bot().spec.board.board())
            self.snapshots.offer(self.learner.bot(), 0)
        self._test_steps = array("d")  # which numpy reads without a copy
        self._test_scores = array("d")
        self._recall_tests()
        self.snapshots.delete_others()
        delete_stale_drafts(run.folder)

    def _recall_tests(self) -> None:
        score = self.plan.settings.score
        if columns := read_metrics(self.run.metrics):
            if score not in columns or not np.isfinite(columns[score]).all():
                raise UserError(f"{self.run.metrics} has lost its '{score}' figures. Put the whole file back.")
            self._test_steps.extend(columns["total_steps"])
            self._test_scores.extend(columns[score])
        for row in self.log.unwritten:
            self._test_steps.append(float(row["total_steps"]))
            self._test_scores.append(float(row[score]))

    def _update_status(self, progress: Progress, seconds: float) -> None:
        """`seconds` is how long the learner took since its last progress."""
        status = self.status
        total_seconds = status.seconds + seconds
        speed = (progress.steps - status.steps) / max(seconds, 1e-9)
        if status.steps_per_second:
            speed = 0.9 * status.steps_per_second + 0.1 * speed
        seconds_left = None
        if progress.spent:
            seconds_left = max(self.plan.budget - progress.spent, 0) * total_seconds / progress.spent
        self.status = replace(
            status,
            spent=progress.spent,
            games=progress.games,
            steps=progress.steps,
            seconds=total_seconds,
            steps_per_second=speed,
            seconds_left=seconds_left,
            size=progress.board.board(),
        )

    def _check_weights(self) -> None:
        if not all(np.abs(weights).max() < LARGEST_WEIGHT for weights in self.learner.bot().weights.values()):
            raise UserError(
                f"The weights diverged after {self.status.steps:,} steps. The last good checkpoint is kept. "
                "Start a run with a lower learning rate."
            )

    def _record_test(self, progress: Progress) -> None:
        if progress.test is None:
            return
        if progress.steps == 0 and self.log.tests:  # resumed at step 0, the learner has made its first test again
            return
        row = row_for(self.log.tests + 1, progress, self.status.seconds)
        self.log.add(row)
        measure = self.plan.settings.score
        self._test_steps.append(progress.steps)
        self._test_scores.append(float(row[measure]))
        best = -math.inf if self.status.best is None else self.status.best
        self.status = replace(
            self.status,
            best=max(best, progress.test.means()[measure]),
            curve=even_curve(self._test_steps, self._test_scores),
        )
        self.snapshots.offer(self.learner.bot(), progress.steps)

    def _publish(self, state: str) -> None:
        """Writes what the viewer follows: the newest weights and the status."""
        reason = ""
        if self.log.unwritten:
            reason = "metrics.csv is open elsewhere or read-only, so it lacks the last tests. Free it, and resume."
        self.status = replace(self.status, state=state, reason=reason)
        self.learner.bot().save(self.run.newest)
        self.run.write_status(self.status)

    def _save(self) -> None:
        arrays, counters = self.learner.state()
        checkpoint = Checkpoint(
            arrays=arrays,
            counters=counters,
            status=self.status,
            tests=self.log.tests,
            snapshots=self.snapshots.kept,
            unwritten_rows=self.log.unwritten,
            players_copied=True,
        )
        checkpoint.save(self.run.checkpoint)
        self._has_checkpoint = True

    def _pause(self, stopped: Callable[[], bool], slot: CoreSlot | None) -> None:
        self._save()
        self._publish("paused")
        if slot:
            slot.release()
        self.run.wait_while_paused(stopped)
        if slot:
            slot.acquire()
        self._publish("training")

    def train(
        self, stopped: Callable[[], bool], on_status: Callable[[Status], None], slot: CoreSlot | None = None
    ) -> Status:
        """`slot` is the core that a queued run holds, and gives up while it is paused."""
        self.log.flush()
        self._publish("training")
        publishing = Periodic(lambda: self._publish("training"), PUBLISH_EVERY)
        saving = Periodic(self._save, SAVE_EVERY)
        clock = AwakeClock()
        with clock.ticking():
            start = clock.now()
            for progress in self.learner.train(self.plan.budget):
                self._update_status(progress, clock.now() - start)
                self.run.check_still_there()  # or writing would make its folder again
                self._check_weights()
                self._record_test(progress)
                if not self._has_checkpoint:  # before any row, so that rows without one mean that it was lost
                    self._save()
                self.log.flush()
                if self.run.request() == "pause":
                    self._pause(stopped, slot)
                if stopped():
                    break
                publishing.run_if_due()
                saving.run_if_due()
                on_status(self.status)
                start = clock.now()
        self._save()
        self._publish("finished" if self.status.spent >= self.plan.budget else "stopped")
        return self.status


def train_locked(
    run: Run, stopped: Callable[[], bool], on_status: Callable[[Status], None], slot: CoreSlot | None = None
) -> Status:
    """Trains a run whose lock is held. A failure is written to the folder for the viewer, then raised."""
    try:
        with np.errstate(all="ignore"):  # diverging weights are caught and explained
            return Trainer(run).train(stopped, on_status, slot)
    except Exception as error:
        run.check_still_there()
        with contextlib.suppress(OSError):
            run.write_status(replace(run.written_status(), state="failed", reason=explain(error)))
            with run.log.open("a", encoding="utf-8") as log:
                traceback.print_exc(file=log)
        raise
