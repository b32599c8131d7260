"""Random streams as plain data (SplitMix64), the same on every machine and in every release."""

import secrets
import zlib
from typing import Annotated

import numpy as np

from game.core.bits import count_bits, lowest_bit, without_lowest_bit
from game.core.kernel import Array, inner_kernel, kernel
from game.core.records import record_dtype
from game.options.fields import SEED


class Rng:
    key: Annotated[np.uint64, "u8"]
    state: Annotated[np.uint64, "u8"]


RNG = record_dtype(Rng)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inner_kernel
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inner_kernel
def _derive(key: int | np.uint64, branch: int) -> np.uint64:
    return _mix(_mix(np.uint64(key) + _GOLDEN) + np.uint64(branch) * _GOLDEN)


@inner_kernel
def _fraction(bits: np.uint64) -> float:
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@inner_kernel
def seed_rng(rng: Rng, seed: int, branch: int) -> None:
    """Starts one of the independent streams that `seed` gives."""
    rng.key = rng.state = _derive(seed, branch)


@inner_kernel
def uniform(rng: Rng) -> float:
    rng.state += _GOLDEN
    return _fraction(_mix(rng.state))


@inner_kernel
def below(rng: Rng, count: int) -> int:
    return int(uniform(rng) * count)


@inner_kernel
def hashed_uniform(rng: Rng, label: int) -> float:
    """A uniform draw that is the same whenever this stream is given the same label."""
    return _fraction(_derive(rng.key, label))


@inner_kernel
def random_bit(rng: Rng, bits: int) -> int:
    """The position of one set bit, each as likely as the next."""
    left = np.uint64(bits)
    for _ in range(below(rng, count_bits(left))):
        left = without_lowest_bit(left)
    return lowest_bit(left) if left else 0


@inner_kernel
def seed_game(world_rng: Rng, player_rngs: Array, seed: int) -> None:
    """The world's stream belongs to the rules alone, and each seat has its own."""
    seed_rng(world_rng, seed, 0)
    for seat in range(len(player_rngs)):
        seed_rng(player_rngs[seat], seed, 1 + seat)


@kernel
def draw(player_rngs: Array, games: Array, seats: Array) -> Array:
    """One uniform number from each of these seats' streams."""
    drawn = np.empty(len(games))
    for row in range(len(games)):
        drawn[row] = uniform(player_rngs[games[row], seats[row]])
    return drawn


@kernel
def _seeds(key: int, first: int, count: int) -> Array:
    seeds = np.empty(count, np.int64)
    for index in range(count):
        seeds[index] = _derive(key, first + index) >> np.uint64(16)
    return seeds


def game_seeds(purpose: str, seed: int, count: int, first: int = 0) -> Array:
    """Seeds for single games. Each purpose ("train", "test", "eval", ...) has a sequence of its own."""
    return _seeds((zlib.crc32(purpose.encode()) & 0x7FFF) << 48 | seed, int(first), int(count))


def fresh_seed() -> int:
    """For a game that nobody needs to be able to ask for again."""
    return secrets.randbelow(SEED.high + 1)
