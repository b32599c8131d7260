"""Which snapshot plays next, and how fast.

Training outruns any game that a person can follow. So the show starts at step 0 and moves on, one short game at a
time, to the next snapshot that plays clearly better, until it has caught up with the newest.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from ai.viewer.feed import Feed, Snapshot, steps_of
from ai.viewer.story.facts import Columns, result_at, row_at
from ai.viewer.story.milestones import Milestone

STRIDE = 0.22  # of the run's whole gain in score: how much better the next snapshot must be
MOST_GAMES_BEHIND = 8  # after which it goes to the newest, however much is left
GAME_SECONDS = 4.5  # what a game of the usual length is sped up to take
LONGEST_GAME = 9.0  # seconds; a game that lasts longer is left for the next snapshot
SHORTEST_GAME = 3.0  # seconds on show, however soon it ends
FASTEST = 16.0
DOUBLING_SECONDS = 0.6  # of the speed, from the start of a game

Mode = Literal["story", "now", "held"]


def next_stop(columns: Columns, score: str, milestones: Sequence[Milestone], steps: int) -> int | None:
    """The steps of the first later test that is clearly better than the one at `steps`, or is a milestone."""
    stops = [milestone.steps for milestone in milestones if milestone.steps > steps]
    row = row_at(columns, steps)
    if row is not None and score in columns:
        scores = np.nan_to_num(columns[score], nan=-np.inf)
        if np.isfinite(scores[[0, row]]).all():
            needed = scores[row] + STRIDE * (scores.max() - scores[0])
            better = (columns["total_steps"] > steps) & (scores > needed)
            stops += columns["total_steps"][better][:1].tolist()
    return int(min(stops)) if stops else None


def first_from(history: Sequence[Path], steps: float) -> Path | None:
    return next((path for path in history if steps_of(path) >= steps), None)


def last_by(history: Sequence[Path], steps: float) -> Path | None:
    """Or the earliest, if all are later."""
    return next((path for path in reversed(history) if steps_of(path) <= steps), next(iter(history), None))


def ages(history: Sequence[Path], columns: Columns, score: str, count: int) -> list[Path]:
    """So many snapshots from the first to the last, spread as evenly over its gain in score as over time."""
    if len(history) <= count:
        return list(history)
    steps = np.array([steps_of(path) for path in history], float)
    progress = np.sqrt(steps / max(steps[-1], 1))
    if score in columns:
        scores = np.maximum.accumulate(np.interp(steps, columns["total_steps"], np.nan_to_num(columns[score])))
        progress += 2 * (scores - scores[0]) / max(scores[-1] - scores[0], 1e-9)
    places: list[int] = []
    for row, target in enumerate(np.linspace(progress[0], progress[-1], count)):
        earliest = places[-1] + 1 if places else 0
        places.append(int(np.clip(np.abs(progress - target).argmin(), earliest, len(history) - count + row)))
    return [history[place] for place in places]


class Show:
    def __init__(self, feed: Feed) -> None:
        self.feed = feed
        self.mode: Mode = "story"
        self.milestones: Sequence[Milestone] = ()
        self.snapshot: Snapshot | None = None  # the one on show
        self.number = 0  # goes up whenever a new game is to start
        self._games_behind = 0
        self._from_the_start = True
        self._is_due = True

    def advance(self) -> None:
        """The game on show has ended."""
        self._is_due = True

    def _set_mode(self, mode: Mode, moment: Path | None = None) -> None:
        self.mode = mode
        self.feed.moment = moment
        self.advance()

    def restart(self) -> None:
        self._games_behind = 0
        self._from_the_start = True
        self._set_mode("story")

    def jump_to_now(self) -> None:
        self._set_mode("now")

    def hold(self, path: Path | None) -> None:
        """Stays at this snapshot, or with None follows the newest."""
        if path is None and self.mode != "now":
            self.jump_to_now()
        elif path is not None and path != self.feed.moment:
            self._set_mode("held", path)

    @property
    def is_behind(self) -> bool:
        """Whether there is a later snapshot than the one on show."""
        newest = self.feed.newest
        return bool(newest and self.snapshot and self.snapshot.steps < newest.steps)

    @property
    def is_earlier(self) -> bool:
        """Whether it went back for this snapshot, which was not the newest when its game began."""
        return self.is_behind and self.snapshot is not None and self.snapshot.path != self._newest_path

    @property
    def _newest_path(self) -> Path | None:
        return self.feed.newest.path if self.feed.newest else None

    @property
    def is_hurried(self) -> bool:
        """Whether games are kept short, because more is waiting to be seen."""
        return self.mode != "held" and self.is_behind

    def _next_path(self) -> Path | None:
        """None for the newest."""
        feed = self.feed
        if self.mode == "held" and feed.moment:
            return last_by(feed.history, steps_of(feed.moment))  # it may have been thinned away
        if self.mode == "now" or self._games_behind >= MOST_GAMES_BEHIND:
            return None
        if self._from_the_start or self.snapshot is None:
            return next(iter(feed.history), None)
        stop = next_stop(feed.columns, feed.plan.settings.score, self.milestones, self.snapshot.steps)
        return None if stop is None else first_from(feed.history, stop)

    def update(self) -> None:
        if not self._is_due:
            return
        path = self._next_path()
        snapshot = self.feed.snapshot(path) if path else self.feed.newest
        if snapshot is None:  # still being loaded
            return
        self.snapshot = snapshot
        self.number += 1
        self._is_due = False
        self._from_the_start = False
        if self.mode == "story" and path:
            self._games_behind += 1

    def hurried_speed(self, seconds: float) -> float:
        """So far into a game. It starts at a pace that can be followed, and rises to one that ends the game soon."""
        assert self.snapshot
        test = result_at(self.feed.plan.settings, self.feed.columns, self.snapshot.steps)
        length = test.game_length if test else None
        top = 2.0 if length is None else length / self.snapshot.board.pace / GAME_SECONDS
        return min(max(top, 1), FASTEST, 2 ** min(seconds / DOUBLING_SECONDS, 10))
