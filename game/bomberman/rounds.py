"""Measures whole rounds: how long they last, how they end, and how each player moves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from game.bomberman.habits import footwork, look_ahead_table
from game.bomberman.lookahead.action_features import HEAT, SAFE
from game.bomberman.state import BOMB, WAIT, Ending, Event
from game.core.batch import GameBatch
from game.core.evaluation import BATCH_SIZE
from game.core.kernel import Array
from game.core.players import ExternalPlayer, Player
from game.core.settings import Settings
from game.core.view import PLAYING

COUNTS = ("turns", "moves", "undone", "bombs", "items", "kills", "distance", "longest_idle")


def _could_walk_from_safety(batch: GameBatch, games: Array, seats: Array) -> Array:
    """Whether no blast threatens where they stand, and a step would leave a way out."""
    table = look_ahead_table(batch.settings.encoding("rich").observe(batch.view(games, seats)))
    return (table[:, WAIT, HEAT] == 0) & table[:, WAIT + 1 : BOMB, SAFE].any(axis=1)


def _steps_to_nearest_rival(batch: GameBatch) -> Array:
    """By game and seat, as the crow flies along rows and columns."""
    x, y = batch.x.astype(int), batch.y.astype(int)
    apart = abs(x[:, :, None] - x[:, None]) + abs(y[:, :, None] - y[:, None])
    is_rival = (batch.endings == PLAYING)[:, None] & ~np.eye(batch.seats, dtype=bool)
    return np.where(is_rival, apart, apart.max()).min(axis=2)


def _play(batch: GameBatch, players: Sequence[Player]) -> dict[str, Array]:
    """Each of `COUNTS`, by game and seat."""
    counts = {name: np.zeros(batch.actions.shape, int) for name in COUNTS}
    idle = np.zeros(batch.actions.shape, int)
    while (playing := batch.endings == PLAYING).any():
        for seat, player in enumerate(players):
            batch.ask(player, playing & (np.arange(batch.seats) == seat))
        games, seats = rows = np.nonzero(playing)
        actions = batch.actions[rows]
        undoes = footwork(batch.view(games, seats))[1][np.arange(len(games)), actions]
        at_ease = _could_walk_from_safety(batch, games, seats)
        counts["distance"][rows] += _steps_to_nearest_rival(batch)[rows]
        x, y = batch.x[rows], batch.y[rows]
        lays_bomb = (actions == BOMB) & (batch.states["fuse"][games, y, x] == 0)
        batch.step(batch.all_games)
        lays_bomb &= batch.states["fuse"][games, y, x] > 0
        moved = (batch.x[rows] != x) | (batch.y[rows] != y)
        idle[rows] = (idle[rows] + 1) * (at_ease & ~moved & ~lays_bomb)
        counts["longest_idle"] = np.maximum(counts["longest_idle"], idle)
        counts["turns"][rows] += 1
        counts["moves"][rows] += moved
        counts["undone"][rows] += moved & undoes
        counts["bombs"][rows] += lays_bomb
        counts["items"][rows] += batch.events[games, seats, Event.ITEM]
        counts["kills"][rows] += batch.events[games, seats, Event.KILL]
    return counts


def _share(part: Array, whole: Array) -> float:
    return float(part.sum() / max(whole.sum(), 1))


def _seat_figures(counts: dict[str, Array], endings: Array, pace: float) -> dict[str, float]:
    minutes = counts["turns"].sum() / pace / 60
    return {
        "win_rate": float(np.mean(endings == Ending.WON)),
        "kills_a_round": float(counts["kills"].mean()),
        "bombs_a_minute": float(counts["bombs"].sum() / minutes),
        "items_a_minute": float(counts["items"].sum() / minutes),
        "steps_to_rival": _share(counts["distance"], counts["turns"]),
    }


def measure_rounds(settings: Settings, players: Sequence[Player], seeds: Array) -> dict[str, Any]:
    """A round for each seed, with a player for each seat. docs/arcade.md defines the figures."""
    size = 1 if any(isinstance(player, ExternalPlayer) for player in players) else BATCH_SIZE
    played = []
    for first in range(0, len(seeds), size):
        batch = GameBatch.seeded(settings, seeds[first : first + size])
        played.append(_play(batch, players) | {"endings": batch.endings.copy(), "length": batch.states["turn"].copy()})
    bell = batch.states["rules"]["bell"][0]
    counts = {name: np.concatenate([part[name] for part in played]) for name in played[0]}
    endings = counts.pop("endings")
    length = counts.pop("length")
    died = np.isin(endings, (Ending.OWN_BOMB, Ending.OTHERS_BOMB, Ending.SUDDEN_DEATH))
    by_seat = [{name: values[:, seat] for name, values in counts.items()} for seat in range(len(players))]
    return {
        "median_seconds": float(np.median(length) / settings.pace),
        "settled_on_points": float(np.mean(length == bell)),
        "drawn": float(np.mean(~(endings == Ending.WON).any(axis=1))),
        "deaths_by_a_rival": _share(endings == Ending.OTHERS_BOMB, died),
        "moves_undone": _share(counts["undone"], counts["moves"]),
        "longest_idle_seconds": float(counts["longest_idle"].max() / settings.pace),
        "seats": [_seat_figures(own, endings[:, seat], settings.pace) for seat, own in enumerate(by_seat)],
    }
