"""Snake's rule sets. docs/snake.md gives them in words. A released row never changes: add a version."""

from dataclasses import dataclass

from game.core.records import Float, Int32
from game.core.rule_set import RuleSet

EVENTS = ("step", "apple", "golden", "death")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The numbers that the kernels read. Times are in steps."""

    patience_per_tile: Int32  # a snake starves after this long unfed for each tile inside the border
    least_patience: Int32
    rot_chance: Float  # that an old golden apple vanishes in a step


@dataclass(frozen=True, eq=False, kw_only=True)
class SnakeRuleSet(RuleSet):
    rules: Rules


SOLO_1 = SnakeRuleSet(
    rules=Rules(patience_per_tile=2, least_patience=40, rot_chance=0.33),
    points={"apple": 1, "golden": 5},
    reward={"step": -0.1, "apple": 1, "golden": 5, "death": -5},
    how_to_play=(
        "Steer the snake to food. An apple scores 1 and a golden apple 5, and either makes you longer.",
        "Golden apples soon vanish. Some food lies in dead ends.",
        "A wall or any part of your body, even the tip of the tail, ends the game. So does going too long unfed.",
        "Fill the whole board to win.",
    ),
)

# Each rule set's versions, oldest first.
RULE_SETS = {"solo": [SOLO_1]}
