"""What each game's drawing offers the stage, and the short effects that it may play over its board."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, runtime_checkable

from game.core.settings import Settings
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.theme import BACK, Colour, Style


class Burst(NamedTuple):
    start: float
    x: int
    y: int
    colour: Colour
    text: str


@dataclass
class Effects:
    """Bursts of particles and rising numbers. Times are the stage's own, so they stop when it pauses."""

    SECONDS = 0.6
    playing: list[Burst] = field(default_factory=list)

    def add(self, now: float, x: int, y: int, colour: Colour, text: str = "") -> None:
        self.playing = [burst for burst in self.playing[-40:] if now - burst.start < self.SECONDS]
        self.playing.append(Burst(now, x, y, colour, text))

    def draw(self, canvas: Canvas, grid: Grid, now: float) -> None:
        for start, x, y, colour, text in self.playing:
            age = (now - start) / self.SECONDS
            if not 0 <= age < 1:
                continue
            for particle in range(7):
                angle = particle * 0.9 + x * 2.1 + y
                distance = (0.5 + particle % 3 * 0.15) * math.sqrt(age)
                place = grid.centre(x + distance * math.cos(angle), y + distance * math.sin(angle) + 0.35 * age * age)
                canvas.dot(place, grid.tile * 0.085 * (1 - age), colour)
            if text:
                style = Style("display", min(max(grid.tile * 0.42, 13), 26))
                words = grid.cell(x, max(y - 0.5, 0.3) - 0.5 * age).centred(120, 30)
                canvas.text(text, Box(words.x + 1.5, words.y + 1.5, words.w, words.h), style, BACK, 0.5)
                canvas.text(text, words, style, colour, 0.5)


class Scene(Protocol):
    """Each game's `drawing` module has a class of this name, which draws one board."""

    def __init__(self, board: int) -> None: ...

    def colour(self, seat: int) -> Colour: ...

    def draw_portrait(self, canvas: Canvas, box: Box, seat: int) -> None: ...

    def details(self, state: Any, seat: int) -> str:
        """A few words for the player's card."""

    def alert(self, state: Any) -> str:
        """What everyone should be warned of now, if anything."""

    def notice(self, before: Any, after: Any, now: float) -> list[str]:
        """Starts the effects of a turn, and returns its sounds."""

    def draw_ground(self, canvas: Canvas, grid: Grid, before: Any, after: Any, glide: float) -> None:
        """Floor and walls, which an overlay then tints."""

    def draw(self, canvas: Canvas, grid: Grid, before: Any, after: Any, glide: float, now: float, calm: bool) -> None:
        """`glide` runs from 0 to 1 over the turn that led from `before` to `after`."""


# What a scene may also offer.


class Pose(NamedTuple):
    """Where a person is drawn, in tiles, and the way that they are going."""

    x: float
    y: float
    facing: tuple[int, int]


@runtime_checkable
class Posed(Protocol):
    poses: dict[int, Pose]  # by seat; the others glide from `before` to `after`


@runtime_checkable
class Themed(Protocol):
    def set_theme(self, settings: Settings) -> None:
        """Takes the look that the settings ask for."""


@runtime_checkable
class Hinting(Protocol):
    def draw_hints(self, canvas: Canvas, grid: Grid, state: Any) -> None:
        """Over the pieces: what someone with time to think would otherwise have to count."""


@runtime_checkable
class Timed(Protocol):
    def deadline(self, state: Any) -> int:
        """The turn that the clock counts down to; 0 for none."""
