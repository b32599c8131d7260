"""Snake's settings."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from game.core.settings import Settings
from game.options.fields import Size, option
from game.snake.rule_sets import EVENTS, RULE_SETS, SnakeRuleSet

SMALLEST, PAPER, LARGEST = Size(6, 5), Size(12, 8), Size(64, 48)
MAZES = ("none", "paper", "dense")


@dataclass(frozen=True)
class Snake(Settings):
    size: Size = option(PAPER, "Width and height, with the border wall.", SMALLEST, LARGEST, paper=True)
    maze: str = option("paper", "No inner walls, a few scattered ones, or corridors.", choices=MAZES, paper=True)

    game = "snake"
    title = "Snake"
    pitch = "Race a bot through a maze"
    accent = (74, 222, 150)
    portrait = ("snake",)
    score = "score"
    measures = ("score", "fill", "length", "steps")
    endings = ("board filled", "wall", "own body", "starved")
    actions = ("up", "left", "right", "down")
    scripts = ("scripted", "random", "dodger")
    steers = True
    events = EVENTS
    encodings: ClassVar = {"board": 1, "paper": 1, "rich": 1}
    for_fun: ClassVar = {"size": "24x16", "maze": "dense"}
    boards_on_offer: ClassVar = {
        "size": ("6x5", "8x7", "9x8", "12x8", "16x11", "20x14", "24x16", "32x22", "48x32", "64x48")
    }

    @property
    def rule_set_versions(self) -> list[SnakeRuleSet]:
        return RULE_SETS["solo"]

    @property
    def rule_set(self) -> SnakeRuleSet:
        return self.rule_set_versions[self.rules_version - 1]

    @property
    def per_board(self) -> int:
        return 1

    @property
    def ladder(self) -> str:
        return "snake"

    @property
    def pace(self) -> float:
        return 6.0 if self.size.width * self.size.height > 200 else 4.0

    def setup(self) -> dict[str, Any]:
        return {
            "rules": tuple(vars(self.rule_set.rules).values()),
            "points": self.by_event(self.rule_set.points),
            "width": self.size.width,
            "height": self.size.height,
            "maze": MAZES.index(self.maze),
        }

    def variant(self) -> str:
        return f"{self.size.width}×{self.size.height}, {'no' if self.maze == 'none' else self.maze} maze"

    def board(self) -> str:
        return str(self.size)

    def stages(self) -> list[Self]:
        width, height = self.size
        growths = range(max(width - SMALLEST.width, height - SMALLEST.height) + 1)
        return [self.but(size=(min(SMALLEST.width + n, width), min(SMALLEST.height + n, height))) for n in growths]
