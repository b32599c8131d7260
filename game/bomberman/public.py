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

FLOOR, CRATE, WALL = range(3)
ITEMS = ("", "bomb", "reach", "kick")


class Bomber(NamedTuple):
    seat: int
    position: Position
    alive: bool
    ending: str | None
    score: int
    bombs_in_hand: int
    reach: int
    can_kick: bool


class Bomb(NamedTuple):
    position: Position
    turns_left: int  # at 1 it goes off after the coming moves
    reach: int
    owners: tuple[int, ...]  # none if it fell from the sky
    sliding: str | None


class Fire(NamedTuple):
    turns_left: int  # at 1 it still kills after the coming moves
    owners: tuple[int, ...]


def _seats(bits: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(int(bits).bit_length()) if bits >> seat & 1)


class PublicState:
    def __init__(self, state: "Record", actions: Sequence[str], endings: Sequence[str | None]) -> None:
        self._state = state
        self._actions = actions
        self._endings = endings

    def _where(self, marked: "Array") -> list[Position]:
        y, x = np.nonzero(marked[: self._state["height"], : self._state["width"]])
        return list(zip(x.tolist(), y.tolist(), strict=True))

    def _bombs_in_hand(self, seat: int) -> int:
        state = self._state
        if not state["rules"]["bombs"]:
            return 1  # there is always another
        placed = np.count_nonzero(state["owners"][state["fuse"] > 0] & 1 << seat)
        return int(state["stock"][seat] - placed)

    def _player(self, seat: int) -> Bomber:
        state = self._state
        return Bomber(
            seat=seat,
            position=(int(state["x"][seat]), int(state["y"][seat])),
            alive=bool(state["alive"][seat]),
            ending=self._endings[state["ending"][seat]],
            score=int(state["score"][seat]),
            bombs_in_hand=self._bombs_in_hand(seat),
            reach=int(state["reach"][seat]),
            can_kick=bool(state["kick"][seat]),
        )

    def _bomb(self, x: int, y: int) -> Bomb:
        state = self._state
        slide = state["slide"][y, x]
        return Bomb(
            position=(x, y),
            turns_left=int(state["fuse"][y, x]),
            reach=int(state["blast"][y, x]),
            owners=_seats(state["owners"][y, x]),
            sliding=self._actions[slide] if slide else None,
        )

    @cached_property
    def floor(self) -> frozenset[Position]:
        return frozenset(self._where(self._state["tile"] == FLOOR))

    @cached_property
    def crates(self) -> frozenset[Position]:
        return frozenset(self._where(self._state["tile"] == CRATE))

    @cached_property
    def walls(self) -> frozenset[Position]:
        return frozenset(self._where(self._state["tile"] == WALL))

    @cached_property
    def items(self) -> Mapping[Position, str]:
        item = self._state["item"]
        return MappingProxyType({(x, y): ITEMS[item[y, x]] for x, y in self._where(item)})

    @cached_property
    def bombs(self) -> Mapping[Position, Bomb]:
        return MappingProxyType({(x, y): self._bomb(x, y) for x, y in self._where(self._state["fuse"])})

    @cached_property
    def fire(self) -> Mapping[Position, Fire]:
        turns_left = self._state["fire"] - 1  # the state counts the turn just played too
        lit_by = self._state["lit_by"]
        burning = self._where(turns_left > 0)
        return MappingProxyType({(x, y): Fire(int(turns_left[y, x]), _seats(lit_by[y, x])) for x, y in burning})

    @cached_property
    def closing(self) -> Mapping[Position, int]:
        """Turns until a tile becomes wall. At 1 it does so after the coming moves."""
        state = self._state
        rules = state["rules"]
        order = state["closing_order"].astype(int)
        turns_left = rules["sudden_death"] + rules["closing_pace"] * order - state["turn"] + 1
        closing = self._where((order >= 0) & (state["tile"] != WALL))
        return MappingProxyType({(x, y): int(turns_left[y, x]) for x, y in closing})
