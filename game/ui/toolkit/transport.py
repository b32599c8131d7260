"""Pause, step and speed, for any game that is watched and not played."""

from collections.abc import Callable

from game.ui.toolkit.screen import Command

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)
MOST_TURNS_A_FRAME = 3


class Transport:
    def __init__(self, speed: float = 1) -> None:
        self.paused = False
        self.speed = speed

    def commands(self, step: Callable[[], object]) -> list[Command]:
        def one_step() -> None:
            self.paused = True
            step()

        return [
            Command("Space", "Play" if self.paused else "Pause", lambda: setattr(self, "paused", not self.paused)),
            Command(".", "Step", one_step),
            Command("−", "Slower", lambda: self._shift(-1)),
            Command("+", f"Faster ({self.speed:g}×)", lambda: self._shift(1)),
        ]

    def _shift(self, step: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + step, 0), len(SPEEDS) - 1)]

    def turns_due(self, glide: float) -> int:
        """`glide` is how many turns' time has passed since the last one."""
        return 0 if self.paused else min(int(glide), MOST_TURNS_A_FRAME)
