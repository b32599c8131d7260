"""Snake's settings."""

import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from game.core.maps import Map
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import Size, option
from game.snake.rule_sets import EVENTS, RULE_SETS, SnakeRuleSet
from game.snake.starts import MOST_SEATS, Start, corner_starts, duel_size
from game.snake.typed_mazes import LARGEST, SMALLEST, TYPED_MAZES, typed_starts, wall_bits

if TYPE_CHECKING:
    from game.core.engine import Engine

PAPER = Size(12, 8)
MAZES = ("none", "paper", "dense")
SIZES_ON_OFFER = ((6, 5), (8, 7), (9, 8), (12, 8), (16, 11), (20, 14), (24, 16), (32, 22), (48, 32), (64, 48))


@dataclass(frozen=True)
class Snake(Settings):
    size: Size = option(PAPER, "Width and height, with the border wall.", SMALLEST, LARGEST, paper=True)
    maze: str = option("paper", "No inner walls, a few scattered ones, or corridors.", choices=MAZES, paper=True)
    rules: str = option("solo", "The paper's game, or a duel in one maze.", choices=tuple(RULE_SETS), paper=True)
    seats: int = option(2, "Snakes in a duel.", 2, MOST_SEATS)
    map: Map = TYPED_MAZES.option("A shipped map's name, or a map's text file.")  # noqa: RUF009

    game = "snake"
    title = "Snake"
    pitch = "Duel a bot in a maze"
    accent = (74, 222, 150)
    portrait = ("snake",)
    score = "score"
    actions = ("up", "left", "right", "down")
    scripts = ("scripted", "random", "dodger")
    steers = True
    events = EVENTS
    encodings: ClassVar = {"board": 1, "paper": 1, "rich": 1}
    for_fun: ClassVar = {"rules": "duel", "size": "24x16", "maze": "dense"}
    map_format = TYPED_MAZES

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.map:
            object.__setattr__(self, "size", Size(len(self.map.rows[0]), len(self.map.rows)))
            object.__setattr__(self, "maze", Snake.maze)
        if not self.has_opponents and self.seats != Snake.seats:
            raise UserError("A solo snake has its board to itself. Use --rules duel for more seats.")
        if not self.size.holds(self.rule_set.smallest):
            raise UserError(f"A {self.rules} needs a board of at least {self.rule_set.smallest}, not {self.size}.")
        if self.per_board > self.most_seats:
            raise UserError(f"The map '{self.map_name}' has starts for {self.most_seats}, not for {self.seats}.")

    def but(self, **changes: Any) -> Self:
        """Another size or kind of maze takes the place of a map, and other rules come with a board that they allow."""
        if "size" in changes or "maze" in changes:
            changes.setdefault("map", "")
        if changes.get("rules", self.rules) != self.rules:
            smallest = Snake(rules=changes["rules"]).rule_set.smallest
            changes.setdefault("size", tuple(map(max, self.size, smallest)))
            changes.setdefault("seats", Snake.seats)
            changes.setdefault("map", "")
        return super().but(**changes)

    def unused(self, context: Any) -> dict[str, str]:
        reasons = {}
        if not self.has_opponents:
            reasons["seats"] = "a solo snake has its board to itself; see --rules duel"
        if self.map:
            reasons["size"] = "the map has its own size"
            reasons["maze"] = "the map has its own walls"
        return reasons

    @property
    def rule_set_versions(self) -> list[SnakeRuleSet]:
        return RULE_SETS[self.rules]

    @property
    def rule_set(self) -> SnakeRuleSet:
        return self.rule_set_versions[self.rules_version - 1]

    @property
    def boards_on_offer(self) -> dict[str, tuple[str, ...]]:  # type: ignore[override]
        sizes = (Size(*sides) for sides in SIZES_ON_OFFER)
        return {"size": tuple(str(size) for size in sizes if size.holds(self.rule_set.smallest))}

    @property
    def measures(self) -> tuple[str, ...]:
        return self.rule_set.measures

    @property
    def endings(self) -> tuple[str, ...]:
        return self.rule_set.endings

    @property
    def engine(self) -> "Engine":
        if not self.has_opponents:
            return super().engine
        engine: Engine = importlib.import_module("game.snake.engine").DUEL_ENGINE
        return engine

    @property
    def per_board(self) -> int:
        return self.seats if self.rules == "duel" else 1

    @property
    def most_seats(self) -> int:
        return len(typed_starts(self.map.rows)) if self.map else MOST_SEATS

    @property
    def ladder(self) -> str:
        return self.rule_set.ladder

    @property
    def pace(self) -> float:
        return 6.0 if self.size.width * self.size.height > 200 else 4.0

    def seating(self, players: int) -> Self:
        return self.but(seats=max(min(players, self.most_seats), 2)) if self.has_opponents else self

    def setup(self) -> dict[str, Any]:
        size = self.size
        starts: list[Start] = []
        if self.map:
            starts = typed_starts(self.map.rows)
        elif self.has_opponents:
            size = duel_size(self.size, self.seats)
            starts = corner_starts(size)
        starts += [Start(0, 0, 0)] * (MOST_SEATS - len(starts))
        return {
            "rules": tuple(vars(self.rule_set.rules).values()),
            "points": self.by_event(self.rule_set.points),
            "width": size.width,
            "height": size.height,
            "maze": len(MAZES) if self.map else MAZES.index(self.maze),
            "seats": self.per_board,
            "typed_walls": wall_bits(self.map.rows),
            "spawn_x": [start.x for start in starts],
            "spawn_y": [start.y for start in starts],
            "spawn_heading": [start.heading for start in starts],
        }

    def variant(self) -> str:
        board = f"{self.size.width}×{self.size.height}, {'no' if self.maze == 'none' else self.maze} maze"
        if self.map:
            board = self.map_name
        if not self.has_opponents:
            return board
        return f"duel, {board}" if self.seats == 2 else f"duel of {self.seats}, {board}"

    def board(self) -> str | None:
        return None if self.map else str(self.size)

    def stages(self) -> list[Self]:
        if self.map:
            return [self]
        width, height = self.size
        smallest = self.rule_set.smallest
        growths = range(max(width - smallest.width, height - smallest.height) + 1)
        return [self.but(size=(min(smallest.width + n, width), min(smallest.height + n, height))) for n in growths]
