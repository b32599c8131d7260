"""Many games at once."""

import time
from collections.abc import Sequence

import numpy as np

from ai.viewer.feed import Snapshot
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import Script
from game.core.view import PLAYING, WON

STEPPING_SECONDS = 0.001  # of a frame. A slow machine plays the wall more slowly, and keeps its frame rate.
LARGEST_COHORT = 16  # games, so that a large network's turn fits in a frame
MOST_TURNS_BEHIND = 4
LINGER = 1.8  # seconds on a finished round


class Cohort:
    """Games of one snapshot, which are stepped as one batch."""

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

    def __init__(self, cohorts: Sequence[Cohort]) -> None:
        self.cohorts = cohorts
        self.seconds = 0.0
        self._seconds_over = 0.0

    @classmethod
    def of_one_age(cls, snapshot: Snapshot, games: int, seed: int) -> "Wall":
        seeds = list(range(seed, seed + games))
        firsts = range(0, games, LARGEST_COHORT)
        return cls([Cohort(snapshot, seeds[first : first + LARGEST_COHORT]) for first in firsts])

    @classmethod
    def of_ages(cls, snapshots: Sequence[Snapshot], games_each: int, seed: int) -> "Wall":
        """Each snapshot plays the same seeds."""
        seeds = list(range(seed, seed + games_each))
        return cls([Cohort(snapshot, seeds) for snapshot in snapshots])

    @property
    def finished(self) -> bool:
        return self._seconds_over >= LINGER

    def endings(self) -> Array:
        return np.concatenate([cohort.endings for cohort in self.cohorts])

    def turns(self) -> list[int]:
        return [turn for cohort in self.cohorts for turn in cohort.batch.states["turn"].tolist()]

    def tally(self) -> tuple[int, int, int]:
        """How many games are still going, won and lost."""
        endings = self.endings()
        return int((endings == PLAYING).sum()), int((endings == WON).sum()), int((endings > WON).sum())

    def mean_score(self) -> float:
        return float(np.concatenate([cohort.scores for cohort in self.cohorts]).mean())

    def step(self) -> None:
        for cohort in self.cohorts:
            cohort.step()

    def update(self, seconds: float, speed: float) -> None:
        self.seconds += seconds
        going = [cohort for cohort in self.cohorts if not cohort.over]
        if not going:
            self._seconds_over += seconds
            return
        for cohort in going:
            cohort.turns_due = min(cohort.turns_due + seconds * cohort.batch.settings.pace * speed, MOST_TURNS_BEHIND)
        deadline = time.perf_counter() + STEPPING_SECONDS
        while (cohort := max(going, key=_priority)).turns_due >= 1:
            cohort.step()
            cohort.turns_due -= 1
            cohort.stepped_at = time.perf_counter()
            if time.perf_counter() > deadline:
                break


def _priority(cohort: Cohort) -> tuple[bool, float]:
    """Of the cohorts with a turn due, the one that has waited longest goes first."""
    return cohort.turns_due >= 1, -cohort.stepped_at
