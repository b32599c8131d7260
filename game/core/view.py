"""What a player is shown of the games that it sits in."""

from typing import NamedTuple

import numpy as np

from game.core.kernel import Array

PLAYING = 0
WON = 1


class Moment(NamedTuple):
    """Which game a seat is in, and how far on. A player that remembers things learns from it when a game starts."""

    rng_key: int  # of the seat's stream, which the game's seed fixes
    turn: int

    def continues(self, earlier: "Moment") -> bool:
        """If not, the seat has a new game, or the same one started again or wound back."""
        return self.rng_key == earlier.rng_key and self.turn > earlier.turn


class View(NamedTuple):
    """Some seats of some games, as players get them.

    The world's random stream is not here, but it can be worked out from the seats' streams. So users' code is given
    observations, and never a view.
    """

    states: Array
    player_rngs: Array  # the players' own, by game and seat
    games: Array  # row i is seat `seats[i]` of game `games[i]`
    seats: Array

    def moment(self, row: int) -> Moment:
        game = self.games[row]
        return Moment(int(self.player_rngs["key"][game, self.seats[row]]), int(self.states["turn"][game]))

    def scores(self) -> Array:
        return self.states["score"].reshape(len(self.states), -1)[self.games, self.seats]

    def playing_rows(self) -> list[int]:
        endings = self.states["ending"].reshape(len(self.states), -1)
        return np.flatnonzero(endings[self.games, self.seats] == PLAYING).tolist()
