"""Bots playing behind Home."""

import itertools

from game.catalog import GAMES
from game.core.players import Registry
from game.core.rng import fresh_seed
from game.session.match import Match
from game.session.replay import Setup
from game.session.session import warm_up
from game.ui.board.stage import Stage

TURNS = 300  # before the other game has its turn


class Demo:
    def __init__(self, registry: Registry) -> None:
        games = []
        for kind in GAMES.values():
            settings = kind.of(kind.for_fun)
            name = (registry.shipped(settings) or ["scripted"])[-1]
            player = registry.load(name, settings)
            warm_up(settings, [player])
            games.append((settings, name, player))
        self._games = itertools.cycle(games)
        self._next()

    def _next(self) -> None:
        settings, self.name, self._player = next(self._games)
        self.stage = Stage(Match(Setup(settings, fresh_seed(), (self.name,) * settings.per_board)))

    def update(self, seconds: float) -> None:
        match = self.stage.match
        if self.stage.advance(seconds, match.settings.pace):
            if match.over or match.turn >= TURNS:
                self._next()
            else:
                self.stage.play_on_time(match.choices([self._player] * match.settings.per_board, {}))
