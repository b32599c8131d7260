"""Many games of one kind, stepped together. A single game is a batch of one."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from game.core.kernel import Array
from game.core.players import Player
from game.core.rng import RNG
from game.core.settings import Settings
from game.core.view import PLAYING, View

FROM_SETTINGS = ("rules", "points", "reward_weights", "layout", "closing_order", "start_x", "start_y")


class GameBatch:
    def __init__(self, settings: Settings, count: int) -> None:
        self.settings = settings
        self.engine = settings.engine
        self.seats = settings.per_board
        self.all_games = np.arange(count)
        self.states = np.zeros(count, self.engine.state)
        self.world_rngs = np.zeros(count, RNG)
        self.player_rngs = np.zeros((count, self.seats), RNG)
        self.actions = np.zeros((count, self.seats), np.int8)
        self._take_views()
        self.configure(settings, self.all_games)
        self.set_reward({})

    def _take_views(self) -> None:
        """Live views of the states, by game and seat."""
        count = len(self.states)

        def by_seat(field: str) -> Array:
            return self.states[field].reshape(count, -1)[:, : self.seats]

        self.endings = by_seat("ending")
        self.scores = by_seat("score")
        self.rewards = by_seat("reward")
        self.x = by_seat("x")
        self.y = by_seat("y")
        self.events = self.states["events"].reshape(count, -1, len(self.settings.events))[:, : self.seats]

    def __getstate__(self) -> dict[str, Any]:
        """Without the views, which would come loose from the states of a copy."""
        kept = ("settings", "seats", "all_games", "states", "world_rngs", "player_rngs", "actions")
        return {name: getattr(self, name) for name in kept}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        vars(self).update(kept)
        self.engine = self.settings.engine
        # An unpickled dtype is equal to ours but not the same, which sends numba down a slow path on every call.
        self.states = self.states.view(self.engine.state)
        self.world_rngs = self.world_rngs.view(RNG)
        self.player_rngs = self.player_rngs.view(RNG)
        self._take_views()

    @classmethod
    def seeded(cls, settings: Settings, seeds: Sequence[int] | Array) -> "GameBatch":
        batch = cls(settings, len(seeds))
        batch.reset(batch.all_games, np.asarray(seeds, np.int64))
        return batch

    def configure(self, settings: Settings, games: Array) -> None:
        """Sets what these games will be. They must be reset before they are played."""
        for field, value in settings.setup().items():
            self.states[field][games] = value

    def set_reward(self, weights: Mapping[str, float]) -> None:
        """Sets what events earn in `rewards`; those not named earn the rule set's own. It changes no score."""
        self.states["reward_weights"] = self.settings.by_event({**self.settings.rule_set.reward, **weights})

    def opponent_seats(self, opponents: int) -> list[Array]:
        """For each of so many opponents, the seats that it gets when those after seat 0 are handed round."""
        seats = np.arange(self.seats)
        return [(seats > 0) & ((seats - 1) % opponents == opponent) for opponent in range(opponents)]

    def reset(self, games: Array, seeds: Array) -> None:
        self.engine.reset(self.states, self.world_rngs, self.player_rngs, games, seeds)

    def view(self, games: Array, seats: Array | int) -> View:
        if not isinstance(seats, np.ndarray):
            seats = np.full(len(games), seats)
        return View(self.states, self.player_rngs, games, seats)

    def ask(self, player: Player, where: Array) -> None:
        """Takes `player`'s action for each seat that `where` marks, by game and seat, and that is still playing."""
        games, seats = np.divmod(np.flatnonzero(where & (self.endings == PLAYING)), self.seats)
        if len(games):
            self.actions[games, seats] = player.act(self.view(games, seats))

    def step(self, games: Array) -> None:
        """Plays one turn of these games with `actions`."""
        self.engine.step(self.states, self.world_rngs, games, self.actions)

    def copy(self) -> "GameBatch":
        twin = copy.copy(self)
        twin.states = self.states.view(np.uint8).copy().view(self.engine.state)  # far quicker than field by field
        twin.world_rngs = self.world_rngs.copy()
        twin.player_rngs = self.player_rngs.copy()
        twin.actions = self.actions.copy()
        twin._take_views()
        return twin

    def state_dict(self) -> dict[str, Array]:
        """The games in progress, field by field, so that a later release may lay its states out differently."""
        fields = {name: self.states[name] for name in self.states.dtype.names or () if name not in FROM_SETTINGS}
        return fields | {"world_rngs": self.world_rngs.view(np.uint64), "player_rngs": self.player_rngs.view(np.uint64)}

    def load_state_dict(self, saved: Mapping[str, Array]) -> None:
        """Into a batch that has been configured and reset. A field that was not saved keeps what that gave it."""
        for name, live in self.state_dict().items():
            if name in saved:
                live[...] = saved[name]
