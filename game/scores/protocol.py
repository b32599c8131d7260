"""The choices in recording a baseline."""

from game.options.fields import Option

TURN_BY_TURN = "turn by turn"
PACES = {"slow": 0.65, "normal": 1.0, "fast": 1.5, TURN_BY_TURN: 1.0}  # times the game's own pace
EXPERIENCE_LEVELS = ("novice", "experienced")

EXPERIENCE = Option(EXPERIENCE_LEVELS[0], "How well the person knows the game.", choices=EXPERIENCE_LEVELS)
PACE = Option("normal", "The speed of every game in the set.", choices=tuple(PACES))
SET_SIZE = Option(10, "Games in a set.", 1, 1000)
