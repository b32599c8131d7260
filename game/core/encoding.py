"""How a game's state becomes a network's input."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from game.core.kernel import Array
from game.core.view import View
from game.options.errors import pick


class Observation(NamedTuple):
    """What a network is fed, a row for each row of a view."""

    inputs: Array
    action_mask: Array  # for each output, whether the action mask lets it be chosen
    action_map: Array  # for each output, the game's action: views are mirrored or turned


@dataclass(frozen=True)
class Channel:
    """A named part of an observation: a map of tiles, or a table with named columns."""

    name: str
    shape: tuple[int, int]
    about: str = ""  # one plain sentence
    signed: bool = False
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()  # names for evenly spaced values from 0 to 1


def _fill_and_blank(
    fill: Callable[..., None],
    spans: Sequence[slice],
    states: Array,
    games: Array,
    seats: Array,
    inputs: Array,
    *rest: Array,
) -> None:
    fill(states, games, seats, inputs, *rest)
    for span in spans:
        inputs[:, span] = 0


@dataclass(frozen=True)
class Encoding:
    """Bots depend on every value that it gives, so once released it never changes under its name and version."""

    name: str
    channels: tuple[Channel, ...]
    outputs: int
    # kernel(states, games, seats, inputs, action_mask, action_map)
    fill: Callable[..., None]
    # (state, seat) -> the board's x and y under each cell of a map channel; they may lie off the board
    tiles: Callable[[Any, int], tuple[Array, Array]]
    aids: tuple[str, ...] = ()  # hand-written help that is in its values
    hidden: tuple[str, ...] = ()  # channels that are always 0
    sparse: bool = False  # nearly all its values are 0
    highest: float = 1.0  # no value is above this

    @functools.cached_property
    def size(self) -> int:
        return self.starts[-1]

    @functools.cached_property
    def shape(self) -> tuple[int, ...]:
        """Of an observation for other people's agents: a matrix, a stack of equal maps, or else flat."""
        shapes = [channel.shape for channel in self.channels]
        if len(shapes) == 1:
            return shapes[0]
        if len(set(shapes)) == 1:
            return (len(shapes), *shapes[0])
        return (self.size,)

    @property
    def starts(self) -> list[int]:
        """Where each channel's values start, and then where the last one's end."""
        return [0, *itertools.accumulate(channel.shape[0] * channel.shape[1] for channel in self.channels)]

    def without(self, names: Sequence[str]) -> "Encoding":
        """The same encoding, with these channels always 0."""
        known = [channel.name for channel in self.channels]
        places = [known.index(pick(name, known, f"{self.name} channel")) for name in names]
        spans = tuple(slice(self.starts[place], self.starts[place + 1]) for place in places)
        hidden = tuple(known[place] for place in places)
        return replace(self, fill=functools.partial(_fill_and_blank, self.fill, spans), hidden=hidden)

    def blank(self, rows: int) -> Observation:
        outputs = (rows, self.outputs)
        return Observation(
            np.empty((rows, self.size), np.float32), np.empty(outputs, np.bool_), np.empty(outputs, np.int8)
        )

    def observe(self, view: View, into: Observation | None = None) -> Observation:
        observation = into or self.blank(len(view.games))
        self.fill(view.states, view.games, view.seats, *observation)
        return observation

    def split(self, inputs: Array) -> list[Array]:
        """One observation as a matrix for each channel."""
        parts = np.split(inputs, self.starts[1:-1])
        return [part.reshape(channel.shape) for part, channel in zip(parts, self.channels, strict=True)]
