"""Many games of one kind, stepped together. A single game is a table of one."""

from collections.abc import Sequence

import numpy as np

from game.engine import PLAYING, View
from game.kernel import Array
from game.players import Player
from game.settings import Settings
from game.streams import STREAM


class Table:
    def __init__(self, settings: Settings, count: int) -> None:
        self.settings, self.engine = settings, settings.engine
        self.seats = settings.per_board
        self.states = np.zeros(count, self.engine.state)
        self.luck = np.zeros(count, STREAM)
        self.streams = np.zeros((count, self.seats), STREAM)
        self.actions = np.zeros((count, self.seats), np.int8)
        self.everyone = np.arange(count)
        # Live views of the states, by game and seat.
        self.endings, self.scores, self.rewards, self.x, self.y = (
            self.states[name].reshape(count, -1)[:, : self.seats] for name in ("ending", "score", "reward", "x", "y")
        )
        self.configure(settings, self.everyone)

    @classmethod
    def dealt(cls, settings: Settings, seeds: Sequence[int] | Array) -> "Table":
        table = cls(settings, len(seeds))
        table.deal(table.everyone, np.asarray(seeds, np.int64))
        return table

    def configure(self, settings: Settings, games: Array) -> None:
        """Sets what these games will be. They must be dealt before they are played."""
        for name, value in settings.setup().items():
            self.states[name][games] = value

    def reward_steps(self, reward: float | None) -> None:
        """Sets what a step without food earns, in a game that has such a reward. It changes no score."""
        if reward is not None and self.settings.rewards_steps:
            self.states["step_reward"] = reward

    def seats_dealt(self, rivals: int) -> list[Array]:
        """For each of so many rivals, the seats that it gets when those after seat 0 are dealt round."""
        seats = np.arange(self.seats)
        return [(seats > 0) & ((seats - 1) % rivals == rival) for rival in range(rivals)]

    def deal(self, games: Array, seeds: Array) -> None:
        self.engine.deal(self.states, self.luck, self.streams, games, seeds)

    def view(self, games: Array, seats: Array | int) -> View:
        rows = seats if isinstance(seats, np.ndarray) else np.full(len(games), seats)
        return View(self.states, self.streams, games, rows)

    def ask(self, player: Player, where: Array) -> None:
        """Takes `player`'s action for each seat that `where` marks, by game and seat, and that is still playing."""
        games, seats = np.divmod(np.flatnonzero(where & (self.endings == PLAYING)), self.seats)
        if len(games):
            self.actions[games, seats] = player.act(self.view(games, seats))

    def step(self, games: Array) -> None:
        """Plays one turn of these games with `actions`."""
        self.engine.step(self.states, self.luck, games, self.actions)

    def copy(self) -> "Table":
        twin = Table(self.settings, len(self.states))
        for mine, theirs in zip(self.arrays().values(), twin.arrays().values(), strict=True):
            theirs[...] = mine
        return twin

    def arrays(self) -> dict[str, Array]:
        """The table's whole state as bytes that can be read or overwritten."""
        return {name: getattr(self, name).view(np.uint8) for name in ("states", "luck", "streams")}
