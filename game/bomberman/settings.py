"""Bomberman's settings."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import option


@dataclass(frozen=True)
class Bomberman(Settings):
    rules: str = option(
        "thesis",
        "The experiment's 7×7 game, or the full one with solid bombs and power-ups.",
        choices=("thesis", "arcade"),
        paper=True,
    )
    seats: int = option(4, "Players on the board. Fewer than four needs the arcade rules.", 2, 4, paper=True)

    game = "bomberman"
    title = "Bomberman"
    score = "points"
    measures = ("win_rate", "points", "turns", "early_win_rate")
    endings = ("won", "own bomb", "another's bomb", "sudden death", "time up")
    actions = ("wait", "left", "up", "down", "right", "bomb")
    scripts = ("scripted", "random", "dodger", "wait")
    steers = False
    for_fun: ClassVar = {"rules": "arcade"}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seats != 4 and not self.arcade:
            raise UserError("The thesis rules need four players. Use --rules arcade for two or three.")

    @property
    def arcade(self) -> bool:
        return self.rules == "arcade"

    @property
    def per_board(self) -> int:
        return self.seats

    @property
    def ladder(self) -> str:
        return self.rules

    @property
    def pace(self) -> float:
        return 7.5 if self.arcade else 3.0

    @property
    def needs_chance(self) -> bool:
        return self.arcade

    def seating(self, players: int) -> Self:
        return self.but(seats=players) if self.arcade else self

    @property
    def rounds(self) -> int:
        return 2 if self.arcade else 1

    def how_to_play(self) -> tuple[str, ...]:
        if self.arcade:
            return (
                "Be the last one standing. A bomb goes off after two seconds and sets off any bomb it reaches.",
                "Bombs are solid once you step off them, so they can trap a rival, or you.",
                "Crates hide an extra bomb, a longer blast or a kick.",
                "After 90 seconds the walls close in. At two minutes they take all but the leader on points.",
                "Points: crate +5, power-up +10, rival +100, winning +200, dying −200.",
            )
        return (
            "Be the last one standing. A bomb goes off five turns after it is placed and reaches two tiles each way.",
            "Walls and crates stop a blast. You can walk over bombs and other players, and place any number of bombs.",
            "After 150 turns, bombs begin to fall from the sky.",
            "Points: crate +30, player +100, dying −300, each turn −1, walking into something −2 more.",
        )

    def setup(self) -> dict[str, Any]:
        return {"arcade": self.arcade, "seats": self.seats}

    def variant(self) -> str:
        return f"{self.rules} rules" + (f", {self.seats} players" if self.seats != 4 else "")
