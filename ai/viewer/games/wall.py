"""Many games at once, in rows. Each row is one snapshot's, and is stepped as one batch."""

import time
from collections.abc import Sequence

import numpy as np

from ai.viewer.feed import Snapshot
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import Script
from game.core.view import PLAYING, WON

STEPPING_SECONDS = 0.002  # of a frame. A slow machine plays the wall more slowly, and keeps its frame rate.
MOST_TURNS_BEHIND = 4
LINGER = 1.8  # seconds on a finished round


class WallRow:
    def __init__(self, snapshot: Snapshot, seeds: Sequence[int]) -> None:
        assert snapshot.bot
        self.snapshot = snapshot
        self.bot = snapshot.bot
        self.batch = GameBatch.seeded(snapshot.board, seeds)
        self.turns_due = 0.0
        self.stepped_at = 0.0
        self._rivals = Script(snapshot.board, "scripted")

    @property
    def endings(self) -> Array:
        """The learner's, by game."""
        return self.batch.endings[:, 0]

    @property
    def scores(self) -> Array:
        return self.batch.scores[:, 0]

    @property
    def over(self) -> bool:
        return bool(self.endings.all())

    def step(self) -> None:
        """As in a test: a game stops when the learner's does."""
        batch = self.batch
        playing = self.endings == PLAYING
        games = np.flatnonzero(playing)
        if not len(games):
            return
        batch.actions[games, 0] = self.bot.act(batch.view(games, 0))
        if batch.seats > 1:
            batch.ask(self._rivals, playing[:, None] & (np.arange(batch.seats) > 0))
        batch.step(games)


class Wall:
    """One round: all the games start together, so no weights change within one."""

    def __init__(self, rows: Sequence[WallRow]) -> None:
        self.rows = rows
        self.seconds = 0.0
        self._seconds_over = 0.0

    @classmethod
    def of_one_age(cls, snapshot: Snapshot, count: int, columns: int, seed: int) -> "Wall":
        seeds = _seeds(seed, count)
        return cls([WallRow(snapshot, seeds[first : first + columns]) for first in range(0, count, columns)])

    @classmethod
    def of_ages(cls, snapshots: Sequence[Snapshot], columns: int, seed: int) -> "Wall":
        """The games in a column start alike."""
        return cls([WallRow(snapshot, _seeds(seed, columns)) for snapshot in snapshots])

    @property
    def finished(self) -> bool:
        return self._seconds_over >= LINGER

    def endings(self) -> Array:
        return np.concatenate([row.endings for row in self.rows])

    def tally(self) -> tuple[int, int, int]:
        """How many games are still going, won and lost."""
        endings = self.endings()
        return int((endings == PLAYING).sum()), int((endings == WON).sum()), int((endings > WON).sum())

    def mean_score(self) -> float:
        return float(np.concatenate([row.scores for row in self.rows]).mean())

    def step(self) -> None:
        for row in self.rows:
            row.step()

    def update(self, seconds: float, speed: float) -> None:
        self.seconds += seconds
        going = [row for row in self.rows if not row.over]
        if not going:
            self._seconds_over += seconds
            return
        for row in going:
            row.turns_due = min(row.turns_due + seconds * row.batch.settings.pace * speed, MOST_TURNS_BEHIND)
        deadline = time.perf_counter() + STEPPING_SECONDS
        while (row := max(going, key=_priority)).turns_due >= 1:
            row.step()
            row.turns_due -= 1
            row.stepped_at = time.perf_counter()
            if time.perf_counter() > deadline:
                break


def _seeds(first: int, count: int) -> list[int]:
    return list(range(first, first + count))


def _priority(row: WallRow) -> tuple[bool, float]:
    """Of the rows with a turn due, the one that has waited longest goes first."""
    return row.turns_due >= 1, -row.stepped_at
