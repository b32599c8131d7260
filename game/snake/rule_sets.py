"""Snake's rule sets. docs/snake.md gives them in words. A released row never changes: add a version."""

from dataclasses import dataclass

from game.core.records import Float, Int32
from game.core.rule_set import RuleSet
from game.options.fields import Size

EVENTS = ("step", "apple", "golden", "death", "kill", "win")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The numbers that the kernels read. Times are in steps."""

    patience_per_tile: Int32  # a snake starves after this long unfed for each tile inside the border
    least_patience: Int32
    rot_chance: Float  # that an old golden apple vanishes in a step
    tiles_per_apple: Int32 = 0  # of open area, for each apple that may lie on the board; 0 for any number
    calm_per_tile: Float = 0.0  # the time before the first flood, for each tile of width and of height
    flood_every: Int32 = 0
    flood_warning: Int32 = 0  # how long before a flood its tiles are marked
    island: Int32 = 0  # the least width and height that the last flood but one leaves dry


@dataclass(frozen=True, eq=False, kw_only=True)
class SnakeRuleSet(RuleSet):
    rules: Rules
    ladder: str
    measures: tuple[str, ...]
    endings: tuple[str, ...]
    smallest: Size


SOLO_1 = SnakeRuleSet(
    rules=Rules(patience_per_tile=2, least_patience=40, rot_chance=0.33),
    points={"apple": 1, "golden": 5},
    reward={"step": -0.1, "apple": 1, "golden": 5, "death": -5},
    ladder="snake",
    measures=("score", "fill", "length", "steps"),
    endings=("board filled", "wall", "own body", "starved"),
    smallest=Size(6, 5),
    how_to_play=(
        "Steer the snake to food. An apple scores 1 and a golden apple 5, and either makes you longer.",
        "Golden apples soon vanish. Some food lies in dead ends.",
        "A wall or any part of your body, even the tip of the tail, ends the game. So does going too long unfed.",
        "Fill the whole board to win.",
    ),
)

DUEL_1 = SnakeRuleSet(
    rules=Rules(
        patience_per_tile=0,
        least_patience=1_000_000,  # nobody starves: the tide ends the round
        rot_chance=0.33,
        tiles_per_apple=50,
        calm_per_tile=4.5,  # 30 seconds at 24×16
        flood_every=30,
        flood_warning=18,
        island=4,
    ),
    points={"apple": 1, "golden": 5, "kill": 10, "win": 25},
    reward={"apple": 0.5, "golden": 0.5, "death": -5, "kill": 1, "win": 5},
    ladder="duel",
    measures=("win_rate", "score", "steps", "length"),
    endings=("won", "wall", "own body", "the tide", "rival's body", "head-on"),
    smallest=Size(12, 8),
    rounds=2,
    how_to_play=(
        "Be the last snake alive. Walls and bodies kill, so take the food and cut your rivals off.",
        "Food makes you longer, and the longer snake wins a head-on meeting. The longest wears a crown.",
        "Soon the tide comes in from the edges. Leave the tiles that turn blue: entering the water kills.",
        "A dead snake turns into apples. If the last snakes crash together, the longest wins.",
        "Points: apple +1, golden apple +5, rival +10, winning +25.",
    ),
)

# Each rule set's versions, oldest first.
RULE_SETS = {"solo": [SOLO_1], "duel": [DUEL_1]}
