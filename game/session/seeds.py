"""Chooses the seed of a casual game."""

import math

import numpy as np

from game.core.batch import GameBatch
from game.core.rng import fresh_seed
from game.core.settings import Settings
from game.core.view import PLAYING

AT_ONCE = 16
MOST_TRIED = 320  # a small board may have no start with room enough


def _turns_clear(settings: Settings, seeds: list[int], turns: int) -> list[int]:
    """For each seed, how many of the first turns everyone lives through with no orders."""
    batch = GameBatch.seeded(settings, seeds)
    clear = np.zeros(len(seeds), int)
    for _ in range(turns):
        for seat in range(batch.seats):
            batch.actions[:, seat] = batch.engine.default_action(batch.view(batch.all_games, seat))
        batch.step(batch.all_games)
        clear += (batch.endings == PLAYING).all(axis=1)
    return list(clear)


def roomy_seed(settings: Settings, pace: float) -> int:
    """A new seed on which nobody who cannot stand still faces a wall within a second, or the nearest to that."""
    turns = math.ceil(pace)
    tried: dict[int, int] = {}
    for _ in range(MOST_TRIED // AT_ONCE):
        seeds = [fresh_seed() for _ in range(AT_ONCE)]
        tried.update(zip(seeds, _turns_clear(settings, seeds, turns), strict=True))
        if turns in tried.values():
            break
    return max(tried, key=tried.__getitem__)
