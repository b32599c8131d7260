"""The choices in recording a baseline."""

from game.options.fields import Option
from game.session.pace import PACES

EXPERIENCE_LEVELS = ("novice", "experienced")

EXPERIENCE = Option(EXPERIENCE_LEVELS[0], "How well the person knows the game.", choices=EXPERIENCE_LEVELS)
PACE = Option("normal", "The speed of every game in the set.", choices=tuple(PACES))
SET_SIZE = Option(10, "Games in a set.", 1, 1000)
