"""Measures a player over many games."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.core.batch import GameBatch
from game.core.intervals import interval
from game.core.kernel import Array
from game.core.players import Player
from game.core.settings import Settings
from game.core.view import PLAYING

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


def play_out(batch: GameBatch, player: Player, rivals: Sequence[Player]) -> Iterator[Array]:
    """Plays until seat 0's game has ended on every board. Yields the games that each turn was played in.

    `rivals` are dealt to the other seats in turn.
    """
    seated = list(zip(rivals, batch.opponent_seats(len(rivals)), strict=True))
    while (going := batch.endings[:, :1] == PLAYING).any():
        games = np.flatnonzero(going)
        batch.actions[games, 0] = player.act(batch.view(games, 0))
        for rival, seats in seated:
            batch.ask(rival, going & seats)
        batch.step(games)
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
        batch = GameBatch.seeded(settings, seeds[first : first + AT_ONCE])
        for games in play_out(batch, player, rivals):
            if abandoned.is_set():
                break
            if finished[first] != len(batch.states) - len(games):
                finished[first] = len(batch.states) - len(games)
                on_progress(sum(finished.values()))
        finished[first] = len(batch.states)
        return batch.engine.measure(batch.states, np.zeros_like(batch.all_games)), batch.endings[:, 0].copy()

    with ThreadPoolExecutor(threads) as pool:
        try:
            measured, endings = zip(*(pool.map if threads > 1 else map)(play, finished), strict=True)
        finally:
            abandoned.set()  # after Ctrl-C, the pool would otherwise wait for its games to end
    measures = {name: np.concatenate([part[name] for part in measured]) for name in settings.measures}
    return Results(settings, measures, np.concatenate(endings))
