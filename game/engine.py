"""What a game offers to everything that plays, draws or learns it.

Every game's state has the fields `width`, `height`, `turn` and `over`, and for each seat `x`, `y`, `score`,
`reward` and `ending`. An ending of 0 means still playing, and 1 a win.
"""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from game.kernel import Array

PLAYING, WON = 0, 1


class View(NamedTuple):
    """Some seats of some games, as players get them: the world's random stream is not here."""

    states: Array
    streams: Array  # the players' own, by game and seat
    games: Array  # row i is seat `seats[i]` of game `games[i]`
    seats: Array


class Sight(NamedTuple):
    """What a network is fed, a row for each row of a view."""

    observation: Array
    allowed: Array  # for each output, whether the action mask lets it be chosen
    meaning: Array  # for each output, the game's action: views are mirrored or turned


@dataclass(frozen=True)
class Channel:
    """A named part of an observation: a map of tiles, or a table with named columns."""

    name: str
    shape: tuple[int, int]
    signed: bool = False
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()  # names for evenly spaced values from 0 to 1


@dataclass(frozen=True)
class Encoding:
    name: str
    channels: tuple[Channel, ...]
    outputs: int
    # kernel(states, games, seats, observation, allowed, meaning)
    fill: Callable[..., None]
    # (state, seat) -> the board's x and y under each cell of a map channel; they may lie off the board
    tiles: Callable[[Any, int], tuple[Array, Array]]
    # (settings) -> whether that board can be shown
    fits: Callable[[Any], bool] = lambda settings: True
    highest: float = 1.0  # no value is above this

    @functools.cached_property
    def size(self) -> int:
        return sum(channel.shape[0] * channel.shape[1] for channel in self.channels)

    @functools.cached_property
    def shape(self) -> tuple[int, ...]:
        """Of an observation for other people's agents: a matrix, a stack of equal maps, or else flat."""
        shapes = [channel.shape for channel in self.channels]
        return (self.size,) if len(set(shapes)) > 1 else shapes[0] if len(shapes) == 1 else (len(shapes), *shapes[0])

    def blank(self, rows: int) -> Sight:
        outputs = (rows, self.outputs)
        return Sight(np.empty((rows, self.size), np.float32), np.empty(outputs, np.bool_), np.empty(outputs, np.int8))

    def see(self, view: View, into: Sight | None = None) -> Sight:
        sight = into or self.blank(len(view.games))
        self.fill(view.states, view.games, view.seats, *sight)
        return sight

    def split(self, observation: Array) -> list[Array]:
        """One observation as a matrix for each channel."""
        ends = np.cumsum([channel.shape[0] * channel.shape[1] for channel in self.channels])
        parts = np.split(observation, ends[:-1])
        return [part.reshape(channel.shape) for part, channel in zip(parts, self.channels, strict=True)]


@dataclass(frozen=True)
class Engine:
    state: np.dtype[Any]
    # kernel(states, luck, streams, games, seeds)
    deal: Callable[..., None]
    # kernel(states, luck, games, actions by game and seat)
    step: Callable[..., None]
    # (settings, one of their scripts) -> kernel(states, streams, games, seats) -> actions
    script: Callable[[Any, str], Callable[..., Array]]
    # "paper" or "rich" -> (settings) -> encoding
    encodings: Mapping[str, Callable[[Any], Encoding]]
    # What each seat does when its player gives no order.
    carry_on: Callable[[View], Array]
    # (states, seats) -> each of `Settings.measures`, for every game
    measure: Callable[[Array, Array], dict[str, Array]]
    # The view less the threats that an inattentive player misses, each with the given chance.
    overlook: Callable[[View, float], View]
    # (view, its `rich` sight, allowed) -> a narrower `allowed`, found by looking further ahead
    search: Callable[[View, Sight, Array], Array]
    # (state, seat) -> a state for each tile's what-if, and the tiles' x and y; the sentence says what changed
    what_ifs: Callable[[Any, int], tuple[Array, Array, Array]]
    what_if: str
    # Points that a person loses by quitting, which counts as a death.
    forfeit: Callable[[Any], int]
    # The ending that only a time limit brings about, after which learners still bootstrap.
    truncation: int | None
    # A typical large return, by which learners scale rewards.
    return_scale: float
    # Fields of the state that environments report beside the score.
    facts: tuple[str, ...]
