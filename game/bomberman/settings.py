"""Bomberman's settings."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from game.bomberman.arenas import ARENAS, LOOKS, starts
from game.bomberman.layouts import layout_fields
from game.bomberman.rule_sets import EVENTS, RULE_SETS, BombermanRuleSet
from game.core.maps import Map
from game.core.settings import Settings
from game.options.errors import UserError, pick
from game.options.fields import option


@dataclass(frozen=True)
class Bomberman(Settings):
    rules: str = option(
        "thesis",
        "The experiment's 7×7 game, or the full one with solid bombs and power-ups.",
        choices=tuple(RULE_SETS),
        paper=True,
    )
    seats: int = option(4, "Players on the board. Fewer than four needs the arcade rules.", 2, 4, paper=True)
    map: Map = ARENAS.option("A shipped map's name, or a map's text file.")  # noqa: RUF009

    game = "bomberman"
    title = "Bomberman"
    pitch = "Outlast three bots"
    accent = (255, 163, 71)
    portrait = ("player0", "eyes")
    score = "points"
    measures = ("win_rate", "points", "turns", "early_win_rate")
    endings = ("won", "own bomb", "another's bomb", "sudden death", "time up")
    actions = ("wait", "left", "up", "down", "right", "bomb")
    scripts = ("scripted", "random", "dodger", "wait")
    events = EVENTS
    encodings: ClassVar = {"board": 1, "paper": 1, "rich": 1}
    steers = False
    for_fun: ClassVar = {"rules": "arcade"}
    map_format = ARENAS

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seats < self.rule_set.fewest_seats:
            raise UserError(f"The {self.rules} rules need four players. Use --rules arcade for two or three.")
        if self.map and not self.rule_set.takes_maps:
            raise UserError("Only the arcade rules take a map, from their version 2 on. Use --rules arcade.")
        if self.seats > self.most_seats:
            raise UserError(f"The map '{self.map_name}' has {self.most_seats} starts. Use --seats {self.most_seats}.")

    def but(self, **changes: Any) -> Self:
        """Other rules come with their own board."""
        if changes.get("rules", self.rules) != self.rules:
            changes.setdefault("map", "")
        return super().but(**changes)

    @property
    def most_seats(self) -> int:
        return len(starts(self.map.rows)) if self.map else 4

    @property
    def look(self) -> str:
        """One of `arenas.LOOKS`."""
        return self.map.headers.get("look", LOOKS[0])

    def shipped_maps(self) -> list[str]:
        return super().shipped_maps() if self.rule_set.takes_maps else []

    @property
    def rule_set_versions(self) -> list[BombermanRuleSet]:
        return RULE_SETS[self.rules]

    @property
    def rule_set(self) -> BombermanRuleSet:
        return self.rule_set_versions[self.rules_version - 1]

    @property
    def per_board(self) -> int:
        return self.seats

    @property
    def ladder(self) -> str:
        return self.rules

    @property
    def pace(self) -> float:
        return self.rule_set.pace

    def seating(self, players: int) -> Self:
        return self.but(seats=max(min(players, self.most_seats) if self.map else players, self.rule_set.fewest_seats))

    def on_board(self, board: str) -> Self:
        return self.but(map=pick(board, self.shipped_maps(), "shipped map"))

    def setup(self) -> dict[str, Any]:
        return {
            "rules": tuple(vars(self.rule_set.rules).values()),
            "points": self.by_event(self.rule_set.points),
            "seats": self.seats,
            **layout_fields(self.rule_set.rules, self.map, self.seats),
        }

    def variant(self) -> str:
        parts = [f"{self.rules} rules"]
        if self.map:
            parts.append(self.map_name)
        if self.seats != 4:
            parts.append(f"{self.seats} players")
        return ", ".join(parts)
