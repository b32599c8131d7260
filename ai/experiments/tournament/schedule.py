"""Who meets whom, in which seats and on which seeds."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.core.kernel import Array
from game.core.rng import game_seeds

ALL_MEET = 8  # up to so many entrants play in every possible line-up
DEFAULT_SEEDS = 50
GAMES_EACH = 120  # the least that an entrant plays, when bot files or a large field make games dear
GAMES_PER_JOB = 50  # fixed, so that the results do not depend on the number of cores

LineUp = tuple[int, ...]  # entrants' numbers by seat; a spare seat holds the number after the last entrant's


@dataclass(frozen=True)
class Fixture:
    """One line-up's games on some seeds, in every rotation of the seats."""

    line_up: LineUp
    seeds: tuple[int, ...]

    @property
    def rotations(self) -> list[LineUp]:
        shifts = range(len(self.line_up))
        return list(dict.fromkeys(self.line_up[shift:] + self.line_up[:shift] for shift in shifts))

    @property
    def seating(self) -> Array:
        """Entrants by game and seat."""
        return np.repeat(self.rotations, len(self.seeds), axis=0)

    @property
    def seed_by_game(self) -> tuple[int, ...]:
        return self.seeds * len(self.rotations)


def drawn_line_ups(entrants: int, seats: int, seed: int) -> list[LineUp]:
    """About 2 log₂ n line-ups for each entrant, the same number for all, with as few repeated meetings as it finds."""
    rounds = 2 * math.ceil(math.log2(entrants))
    while rounds * entrants % seats:
        rounds += 1
    rng = np.random.default_rng(seed)
    played = np.zeros(entrants, int)
    meetings = np.zeros((entrants, entrants), int)
    drawn = []
    for _ in range(rounds * entrants // seats):
        line_up: list[int] = []
        for _ in range(seats):
            is_seated = np.isin(np.arange(entrants), line_up)
            has_met = np.square(meetings[line_up]).sum(axis=0)
            line_up.append(int(np.lexsort((rng.random(entrants), has_met, played, is_seated))[0]))
        played[line_up] += 1
        meetings[np.ix_(line_up, line_up)] += 1
        drawn.append(tuple(line_up))
    return drawn


def line_ups(entrants: int, seats: int, seed: int) -> list[LineUp]:
    """A lone entrant plays copies of itself. Otherwise nobody has two seats, so each result is the entrant's own."""
    if entrants == 1:
        return [(0,) * seats]
    if entrants > ALL_MEET and seats > 1:
        return drawn_line_ups(entrants, seats, seed)
    spare = (entrants,) * max(seats - entrants, 0)
    return [choice + spare for choice in itertools.combinations(range(entrants), min(entrants, seats))]


def default_seeds(all_line_ups: Sequence[LineUp], entrants: int, any_code: bool) -> int:
    if entrants <= ALL_MEET and not any_code:
        return DEFAULT_SEEDS
    games_per_seed = sum(len(line_up) for line_up in all_line_ups if 0 in line_up)
    return min(math.ceil(GAMES_EACH / games_per_seed), DEFAULT_SEEDS)


def draw_schedule(entrants: int, seats: int, seeds: int | None, seed: int, any_code: bool) -> list[Fixture]:
    """Each line-up plays `seeds` seeds. Drawn line-ups, which play few, each have their own, for variety of boards."""
    all_line_ups = line_ups(entrants, seats, seed)
    seeds = seeds or default_seeds(all_line_ups, entrants, any_code)
    stride = seeds if entrants > ALL_MEET and seats > 1 else 0
    per_job = GAMES_PER_JOB // seats
    fixtures = []
    for number, line_up in enumerate(all_line_ups):
        own = game_seeds("tournament", seed, seeds, first=number * stride).tolist()
        fixtures += [Fixture(line_up, tuple(own[first : first + per_job])) for first in range(0, seeds, per_job)]
    return fixtures
