"""Bots playing behind Home."""

import itertools

from game.catalog import GAMES
from game.core.players import Registry
from game.core.rng import fresh_seed
from game.session.ladder import arenas, strongest
from game.session.match import Match
from game.session.replay import Setup
from game.session.seating import seat_players
from game.session.session import warm_up
from game.ui.board.stage import Stage

TURNS = 300  # before the other game has its turn


class Demo:
    def __init__(self, registry: Registry) -> None:
        usual_games = [kind.of(kind.for_fun) for kind in GAMES.values()]
        for settings in usual_games:
            warm_up(settings, [])  # on a first start, a person's first match must not wait for the bots to compile
        games = []
        for settings in usual_games:
            name = strongest(registry, settings) or "scripted"
            seats = seat_players(registry, settings, [name] * settings.per_board, "")
            warm_up(settings, [seat.player for seat in seats])
            boards = itertools.cycle(arenas(settings))
            games.append((boards, name, registry.about(name, settings), seats))
        self._games = itertools.cycle(games)
        self._next()

    def _next(self) -> None:
        boards, self.name, self.about, seats = next(self._games)
        self._players = [seat.player for seat in seats]
        self.stage = Stage(Match(Setup(next(boards), fresh_seed(), tuple(seat.name for seat in seats))))

    def update(self, seconds: float) -> None:
        match = self.stage.match
        if self.stage.advance(seconds, match.settings.pace):
            if match.over or match.turn >= TURNS:
                self._next()
            else:
                self.stage.play_on_time(match.choices(self._players, {}))
