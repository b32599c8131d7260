"""Many games of one kind, stepped together. A single game is a table of one."""

from collections.abc import Sequence

import numpy as np

from game.core.kernel import Array
from game.core.players import Player
from game.core.rng import RNG
from game.core.settings import Settings
from game.core.view import PLAYING, View


class GameBatch:
    def __init__(self, settings: Settings, count: int) -> None:
        self.settings, self.engine = settings, settings.engine
        self.seats = settings.per_board
        self.states = np.zeros(count, self.engine.state)
        self.world_rngs = np.zeros(count, RNG)
        self.player_rngs = np.zeros((count, self.seats), RNG)
        self.actions = np.zeros((count, self.seats), np.int8)
        self.all_games = np.arange(count)
        # Live views of the states, by game and seat.
        self.endings, self.scores, self.rewards, self.x, self.y = (
            self.states[name].reshape(count, -1)[:, : self.seats] for name in ("ending", "score", "reward", "x", "y")
        )
        self.configure(settings, self.all_games)

    @classmethod
    def seeded(cls, settings: Settings, seeds: Sequence[int] | Array) -> "GameBatch":
        batch = cls(settings, len(seeds))
        batch.reset(batch.all_games, np.asarray(seeds, np.int64))
        return batch

    def configure(self, settings: Settings, games: Array) -> None:
        """Sets what these games will be. They must be dealt before they are played."""
        for name, value in settings.setup().items():
            self.states[name][games] = value

    def reward_steps(self, reward: float | None) -> None:
        """Sets what a step without food earns, in a game that has such a reward. It changes no score."""
        if reward is not None and self.settings.rewards_steps:
            self.states["step_reward"] = reward

    def opponent_seats(self, rivals: int) -> list[Array]:
        """For each of so many rivals, the seats that it gets when those after seat 0 are dealt round."""
        seats = np.arange(self.seats)
        return [(seats > 0) & ((seats - 1) % rivals == rival) for rival in range(rivals)]

    def reset(self, games: Array, seeds: Array) -> None:
        self.engine.reset(self.states, self.world_rngs, self.player_rngs, games, seeds)

    def view(self, games: Array, seats: Array | int) -> View:
        rows = seats if isinstance(seats, np.ndarray) else np.full(len(games), seats)
        return View(self.states, self.player_rngs, games, rows)

    def ask(self, player: Player, where: Array) -> None:
        """Takes `player`'s action for each seat that `where` marks, by game and seat, and that is still playing."""
        games, seats = np.divmod(np.flatnonzero(where & (self.endings == PLAYING)), self.seats)
        if len(games):
            self.actions[games, seats] = player.act(self.view(games, seats))

    def step(self, games: Array) -> None:
        """Plays one turn of these games with `actions`."""
        self.engine.step(self.states, self.world_rngs, games, self.actions)

    def copy(self) -> "GameBatch":
        twin = GameBatch(self.settings, len(self.states))
        for mine, theirs in zip(self.arrays().values(), twin.arrays().values(), strict=True):
            theirs[...] = mine
        return twin

    def arrays(self) -> dict[str, Array]:
        """The table's whole state as bytes that can be read or overwritten."""
        stored = {"states": self.states, "luck": self.world_rngs, "streams": self.player_rngs}
        return {name: array.view(np.uint8) for name, array in stored.items()}
