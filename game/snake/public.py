"""All that a person can see of a game, as users' bots read it. docs/your-bot.md lists the fields.

It imports no kernel, so that a bot which tries no moves never loads numba.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from game.core.kernel import Array, Record

Position = tuple[int, int]  # x from the left, y from the top

WALL, APPLE = 1, 2
WON = 1


class Snake(NamedTuple):
    seat: int
    position: Position  # of its head
    alive: bool
    ending: str | None
    score: int
    body: tuple[Position, ...]  # from the head to the tail
    heading: str
    hunger: int  # steps since it ate


def _positions(marked: "Array") -> list[Position]:
    y, x = np.nonzero(marked)
    return list(zip(x.tolist(), y.tolist(), strict=True))


class PublicState:
    def __init__(self, state: "Record", actions: Sequence[str], endings: Sequence[str | None]) -> None:
        self._state = state
        self._actions = actions
        self._endings = endings

    def _grid(self, field: str) -> "Array":
        return self._state[field][: self._state["height"], : self._state["width"]]

    def _body(self, seat: int) -> tuple[Position, ...]:
        laid = self._grid("laid")
        own = laid > self._state["cleared"]
        if self._state["seats"] > 1:
            own &= self._grid("owner") == seat
        tiles = _positions(own)
        return tuple(sorted(tiles, key=lambda tile: -laid[tile[1], tile[0]]))

    def _player(self, seat: int) -> Snake:
        state = self._state
        return Snake(
            seat=seat,
            position=(int(state["x"][seat]), int(state["y"][seat])),
            alive=bool(state["ending"][seat] <= WON),
            ending=self._endings[state["ending"][seat]],
            score=int(state["score"][seat]),
            body=self._body(seat),
            heading=self._actions[state["heading"][seat]],
            hunger=int(state["hunger"][seat]),
        )

    def _beyond(self, shore_x: int, shore_y: int) -> "Array":
        y, x = np.mgrid[: self._state["height"], : self._state["width"]]
        return (np.minimum(x, x[:, ::-1]) <= shore_x) | (np.minimum(y, y[::-1]) <= shore_y)

    @cached_property
    def floor(self) -> frozenset[Position]:
        return frozenset(_positions(self._grid("tile") != WALL))

    @cached_property
    def walls(self) -> frozenset[Position]:
        return frozenset(_positions(self._grid("tile") == WALL))

    @cached_property
    def apples(self) -> frozenset[Position]:
        return frozenset(_positions(self._grid("tile") == APPLE))

    @cached_property
    def golden_apples(self) -> Mapping[Position, int]:
        """Each one's age in steps."""
        state = self._state
        ages = {}
        for golden in range(state["goldens"]):
            position = int(state["golden_x"][golden]), int(state["golden_y"][golden])
            ages[position] = int(state["turn"] - state["golden_born"][golden])
        return MappingProxyType(ages)

    @property
    def patience(self) -> int:
        """The hunger at which a snake starves."""
        return int(self._state["patience"])

    @cached_property
    def water(self) -> frozenset[Position]:
        state = self._state
        if state["seats"] == 1 or not state["floods"]:
            return frozenset()
        return frozenset(_positions(self._beyond(state["shore_x"], state["shore_y"])))

    @cached_property
    def closing(self) -> Mapping[Position, int]:
        """The tiles that the tide takes next, and the moves that may still enter them."""
        state = self._state
        if state["seats"] == 1:
            return MappingProxyType({})
        flooding = self._beyond(state["next_shore_x"], state["next_shore_y"]) & (self._grid("tile") != WALL)
        return MappingProxyType(dict.fromkeys(_positions(flooding), int(state["flood_turn"] - state["turn"])))
