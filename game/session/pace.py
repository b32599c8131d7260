"""The speeds that people can play at."""

TURN_BY_TURN = "turn by turn"
PACES = {"slow": 0.65, "normal": 1.0, "fast": 1.5, TURN_BY_TURN: 1.0}  # times the game's own pace
