"""What a player is shown of the games that it sits in."""

from typing import NamedTuple

from game.core.kernel import Array

PLAYING, WON = 0, 1


class View(NamedTuple):
    """Some seats of some games, as players get them: the world's random stream is not here."""

    states: Array
    player_rngs: Array  # the players' own, by game and seat
    games: Array  # row i is seat `seats[i]` of game `games[i]`
    seats: Array
