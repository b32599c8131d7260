"""Who sits in the other seats while PPO trains."""

import numpy as np

from ai.agents.bot import Bot
from ai.learners.learner import PlayerLoader
from ai.learners.ppo.config import PPO, SELF
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import Player
from game.options.errors import plain

LEARNER = -1


class Opponents:
    """For each game, the learner's seat and a player for each other seat, drawn anew whenever it is reset."""

    def __init__(self, config: PPO, batch: GameBatch, first_self: Bot, load_player: PlayerLoader) -> None:
        self.batch = batch
        names = list(dict.fromkeys(name for name in config.opponent if plain(name) != SELF))
        self.others = [load_player(name, batch.settings) for name in names]
        self_weight = sum(plain(name) == SELF for name in config.opponent)
        self.selves = [first_self] * config.pool if self_weight else []
        weights = [config.opponent.count(name) for name in names] + [self_weight / config.pool] * len(self.selves)
        self.cumulative_shares = np.cumsum(np.array(weights) / sum(weights))
        self.seating = np.zeros(batch.actions.shape, np.int64)  # an index into `players`, or LEARNER

    @property
    def players(self) -> list[Player]:
        return [*self.others, *self.selves]

    def seat(self, games: Array, random: np.random.Generator) -> Array:
        """Returns the learner's seats. Half the games have one kind of opponent all round, as `eval` does."""
        seats = self.batch.seats
        if self.batch.settings.has_opponents:
            drawn = self.cumulative_shares.searchsorted(random.random((len(games), seats)) * (1 - 1e-9))
            all_alike = random.random((len(games), 1)) < 0.5
            self.seating[games] = np.where(all_alike, drawn[:, :1], drawn)
        own = random.integers(seats, size=len(games))
        self.seating[games, own] = LEARNER
        return own

    def act(self) -> None:
        if self.batch.settings.has_opponents:
            for index, player in enumerate(self.players):
                self.batch.ask(player, self.seating == index)

    def remember(self, bot: Bot, times: int) -> None:
        """Place n of the pool is renewed every 2^(n+1) times, so the pool runs from the newest self to old ones."""
        lowest_bit = times & -times
        self.selves[min(lowest_bit.bit_length(), len(self.selves)) - 1] = bot
