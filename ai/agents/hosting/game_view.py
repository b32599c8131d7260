"""The `game` that a user's bot is given: what a person can see, and moves tried on a copy by the real rules.

It is made from the state alone. The world's random stream is kept elsewhere, and a crate's contents are drawn from
that stream only when it breaks, so neither ever reaches the bot's process.
"""

import ast
import importlib
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

import numpy as np

if TYPE_CHECKING:
    from game.core.kernel import Array
    from game.core.settings import Settings

# A block in which our modules can be imported, and whose time the bot is not charged for.
Loading = Callable[[], AbstractContextManager[None]]


def describe_game(settings: "Settings") -> dict[str, Any]:
    """What a bot's process needs to make sense of states."""
    return {
        "settings": settings.stored(),
        "actions": settings.actions,
        "endings": settings.endings,
        "state": repr(np.lib.format.dtype_to_descr(settings.engine.state)),
    }


class Stepper:
    """The compiled rules, for one game at a time."""

    def __init__(self, stored_settings: Mapping[str, Any]) -> None:
        from game.catalog import read_settings
        from game.core.batch import GameBatch
        from game.core.view import View

        batch = GameBatch(read_settings(stored_settings), 1)
        batch.step(batch.all_games[:0])  # numba loads a kernel at its first call
        self._batch = batch
        self._bytes = batch.states.view(np.uint8)
        self._world_rng = batch.world_rngs.view(np.uint64)
        self._all_seats = View(batch.states, batch.player_rngs, np.zeros(batch.seats, int), np.arange(batch.seats))

    def play(self, state: bytes, turns: Sequence[Mapping[int, int]], rng_key: int) -> bytes:
        """Each turn holds actions by seat. The other seats give no order."""
        batch = self._batch
        self._bytes[:] = np.frombuffer(state, np.uint8)
        self._world_rng[:] = rng_key
        for orders in turns:
            batch.actions[0] = batch.engine.default_action(self._all_seats)
            for seat, action in orders.items():
                batch.actions[0, seat] = action
            batch.step(batch.all_games)
        return self._bytes.tobytes()


class GameKind:
    """What all of a process's games share."""

    def __init__(self, description: Mapping[str, Any], loading: Loading) -> None:
        self.actions = tuple(description["actions"])
        self.endings = (None, *description["endings"])
        self.dtype = np.lib.format.descr_to_dtype(ast.literal_eval(description["state"]))
        self._stored_settings = description["settings"]
        self._loading = loading
        with loading():
            self.public_state = importlib.import_module(f"game.{self._stored_settings['game']}.public").PublicState

    @cached_property
    def stepper(self) -> Stepper:
        with self._loading():
            return Stepper(self._stored_settings)

    def action_number(self, name: str) -> int:
        if name not in self.actions:
            raise ValueError(f"{name!r} is not one of {', '.join(self.actions)}")
        return self.actions.index(name)


class Game:
    """One moment of a game, seen from one seat. It never changes. The game's own `PublicState` adds more fields."""

    _kind: GameKind
    _bytes: bytes
    _state: "Array"
    _public: Any
    _rng: random.Random
    seat: int
    outputs: tuple[str, ...]  # the action that each of the observation's outputs stands for

    def __init__(self, kind: GameKind, state: bytes, seat: int, outputs: tuple[str, ...], rng: random.Random) -> None:
        record = np.frombuffer(state, kind.dtype)[0]
        public = kind.public_state(record, kind.actions, kind.endings)
        vars(self).update(_kind=kind, _bytes=state, _state=record, _public=public, _rng=rng, seat=seat, outputs=outputs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(type(self._public), name):
            raise AttributeError(f"game has no '{name}'. It has {', '.join(dir(self))}")
        return getattr(self._public, name)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("game is read-only. Try moves with game.after(action)")

    def __dir__(self) -> list[str]:
        return sorted(name for name in {*super().__dir__(), *dir(self._public)} if not name.startswith("_"))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    @property
    def actions(self) -> tuple[str, ...]:
        return self._kind.actions

    @property
    def width(self) -> int:
        return int(self._state["width"])

    @property
    def height(self) -> int:
        return int(self._state["height"])

    @property
    def turn(self) -> int:
        return int(self._state["turn"])

    @property
    def over(self) -> bool:
        return bool(self._state["over"])

    @cached_property
    def rules(self) -> Mapping[str, float]:
        rules: Any = self._state["rules"]
        return MappingProxyType(dict(zip(rules.dtype.names, rules.item(), strict=True)))

    @cached_property
    def me(self) -> Any:
        return self._public._player(self.seat)

    @cached_property
    def players(self) -> tuple[Any, ...]:
        return tuple(self._public._player(seat) for seat in range(self._state["seats"]))

    @cached_property
    def rivals(self) -> tuple[Any, ...]:
        return tuple(player for player in self.players if player.alive and player.seat != self.seat)

    def after(self, *actions: str, others: Mapping[int, str] | None = None) -> "Game":
        """The game after a turn for each action. `others` gives rivals' actions in each of those turns, by seat."""
        kind = self._kind
        rivals_orders = {}
        for seat, action in (others or {}).items():
            if seat == self.seat or seat not in range(self._state["seats"]):
                raise ValueError(f"{seat!r} is not a rival's seat")
            rivals_orders[seat] = kind.action_number(action)
        turns = [rivals_orders | {self.seat: kind.action_number(action)} for action in actions]
        state = kind.stepper.play(self._bytes, turns, self._rng.getrandbits(64))
        return Game(kind, state, self.seat, (), self._rng)
