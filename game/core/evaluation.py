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
from game.core.players import ExternalPlayer, Player, missed_turns
from game.core.settings import Settings
from game.core.view import PLAYING

BATCH_SIZE = 500  # games


@dataclass(frozen=True)
class Results:
    """Each game's outcome for the measured player."""

    settings: Settings
    measures: dict[str, Array]
    endings: Array
    missed_turns: int = 0  # in all the games; only a user's bot can miss one

    def means(self) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self.measures.items()}

    def ending_shares(self) -> dict[str, float]:
        return {name: float(np.mean(self.endings == code)) for code, name in enumerate(self.settings.endings, 1)}

    def report(self) -> dict[str, Any]:
        summary: dict[str, Any] = {"games": len(self.endings)}
        for name, mean in self.means().items():
            summary[name] = mean
            summary[f"{name}_ci"] = interval(self.measures[name])
        return summary | {"endings": self.ending_shares(), "missed_turns": self.missed_turns}


def play_out(batch: GameBatch, player: Player, opponents: Sequence[Player]) -> Iterator[Array]:
    """Plays until seat 0's game has ended on every board. Yields the games that each turn was played in.

    `opponents` take the other seats in turn.
    """
    seated = list(zip(opponents, batch.opponent_seats(len(opponents)), strict=True))
    while (playing := batch.endings[:, :1] == PLAYING).any():
        games = np.flatnonzero(playing)
        batch.actions[games, 0] = player.act(batch.view(games, 0))
        for opponent, seats in seated:
            batch.ask(opponent, playing & seats)
        batch.step(games)
        yield games


def evaluate(
    settings: Settings,
    player: Player,
    opponents: Sequence[Player],
    seeds: Array,
    on_progress: Callable[[int], None] = lambda games: None,
    threads: int = 1,
) -> Results:
    """One game for each seed, with `player` in seat 0. A game ends when that player's does.

    The kernels let other threads run, so batches can be played on several, with the same results. Users' bots play
    one game after another, whatever `threads` is.
    """
    batch_size = BATCH_SIZE
    if any(isinstance(seated, ExternalPlayer) for seated in (player, *opponents)):
        batch_size = 1
        threads = 1
    missed_before = missed_turns(player)
    abandoned = threading.Event()
    progress_lock = threading.Lock()
    games_done = 0

    def count_done(games: int) -> None:
        nonlocal games_done
        with progress_lock:
            games_done += games
            if games_done < len(seeds):  # returning says that all are done
                on_progress(games_done)

    def play(first: int) -> tuple[dict[str, Array], Array]:
        batch = GameBatch.seeded(settings, seeds[first : first + batch_size])
        unfinished = len(batch.states)
        for games in play_out(batch, player, opponents):
            if abandoned.is_set():
                break
            if len(games) < unfinished:
                count_done(unfinished - len(games))
                unfinished = len(games)
        count_done(unfinished)
        measures = batch.engine.measure(batch.states, np.zeros_like(batch.all_games))
        return {name: values.copy() for name, values in measures.items()}, batch.endings[:, 0].copy()

    with ThreadPoolExecutor(threads) as pool:
        run_all = pool.map if threads > 1 else map
        try:
            measured, endings = zip(*run_all(play, range(0, len(seeds), batch_size)), strict=True)
        finally:
            abandoned.set()  # after Ctrl-C, the pool would otherwise wait for its games to end
    measures = {name: np.concatenate([part[name] for part in measured]) for name in settings.measures}
    return Results(settings, measures, np.concatenate(endings), missed_turns(player) - missed_before)
