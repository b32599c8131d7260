"""Measures a player over many games."""

import functools
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.engine import PLAYING
from game.kernel import Array
from game.players import Player
from game.settings import Settings
from game.table import Table

AT_ONCE = 500  # games on one table


@dataclass(frozen=True)
class Results:
    """Each game's outcome for the measured player."""

    settings: Settings
    measures: dict[str, Array]
    endings: Array

    def means(self) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self.measures.items()}

    def ending_shares(self) -> dict[str, float]:
        return {name: float(np.mean(self.endings == code)) for code, name in enumerate(self.settings.endings, 1)}

    def report(self) -> dict[str, Any]:
        summary: dict[str, Any] = {"games": len(self.endings)}
        for name, mean in self.means().items():
            summary[name], summary[f"{name}_ci"] = mean, interval(self.measures[name])
        return summary | {"endings": self.ending_shares()}


def interval(values: Array) -> tuple[float, float] | None:
    """The mean's 95% interval: Wilson's for a rate, otherwise Student's. One value has none."""
    count, mean = len(values), float(np.mean(values))
    if values.dtype == np.bool_:
        z = 1.96
        middle = (mean + z * z / (2 * count)) / (1 + z * z / count)
        half = z * math.sqrt(mean * (1 - mean) / count + z * z / (4 * count * count)) / (1 + z * z / count)
        return max(middle - half, 0), min(middle + half, 1)
    return student_interval(count, mean, float(np.var(values)))


@functools.cache
def _students_t(freedom: int) -> float:
    from scipy.special import stdtrit  # slow to import, and training needs none of it

    return float(stdtrit(freedom, 0.975))


def student_interval(count: int, mean: float, variance: float) -> tuple[float, float] | None:
    """`variance` is the values' mean squared deviation."""
    if count < 2:
        return None
    half = _students_t(count - 1) * math.sqrt(max(variance, 0) / (count - 1))
    return mean - half, mean + half


def play_out(table: Table, player: Player, rivals: Sequence[Player]) -> Iterator[Array]:
    """Plays until seat 0's game has ended on every board. Yields the games that each turn was played in.

    `rivals` are dealt to the other seats in turn.
    """
    seated = list(zip(rivals, table.seats_dealt(len(rivals)), strict=True))
    while (going := table.endings[:, :1] == PLAYING).any():
        games = np.flatnonzero(going)
        table.actions[games, 0] = player.act(table.view(games, 0))
        for rival, seats in seated:
            table.ask(rival, going & seats)
        table.step(games)
        yield games


def evaluate(
    settings: Settings,
    player: Player,
    rivals: Sequence[Player],
    seeds: Array,
    on_progress: Callable[[int], None] = lambda games: None,
    threads: int = 1,
) -> Results:
    """One game for each seed, with `player` in seat 0. A game ends when that player's does.

    The kernels let other threads run, so tables can be played on several, with the same results.
    """
    finished = dict.fromkeys(range(0, len(seeds), AT_ONCE), 0)  # by each table's first game
    abandoned = threading.Event()

    def play(first: int) -> tuple[dict[str, Array], Array]:
        table = Table.dealt(settings, seeds[first : first + AT_ONCE])
        for games in play_out(table, player, rivals):
            if abandoned.is_set():
                break
            if finished[first] != len(table.states) - len(games):
                finished[first] = len(table.states) - len(games)
                on_progress(sum(finished.values()))
        finished[first] = len(table.states)
        return table.engine.measure(table.states, np.zeros_like(table.everyone)), table.endings[:, 0].copy()

    with ThreadPoolExecutor(threads) as pool:
        try:
            measured, endings = zip(*(pool.map if threads > 1 else map)(play, finished), strict=True)
        finally:
            abandoned.set()  # after Ctrl-C, the pool would otherwise wait for its games to end
    measures = {name: np.concatenate([part[name] for part in measured]) for name in settings.measures}
    return Results(settings, measures, np.concatenate(endings))
