"""Rectangles for layout. A screen is laid out by cutting pieces off the sides of a box."""

from dataclasses import dataclass
from typing import TypeAlias

from game.ui.toolkit.theme import GAP

Point: TypeAlias = tuple[float, float]


@dataclass(slots=True)
class Box:
    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return self.at(0.5, 0.5)

    def at(self, across: float, down: float) -> Point:
        return self.x + self.w * across, self.y + self.h * down

    def has(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def along(self, point: Point) -> float:
        """How far along its longer side a point lies, from 0 to 1."""
        share = (point[0] - self.x) / self.w if self.w >= self.h else (point[1] - self.y) / self.h
        return min(max(share, 0), 1)

    def inset(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def centred(self, w: float, h: float) -> "Box":
        return self.inset((self.w - w) / 2, (self.h - h) / 2)

    def cut_top(self, h: float, gap: float = 0) -> "Box":
        self.y = self.y + h + gap
        self.h = self.h - h - gap
        return Box(self.x, self.y - h - gap, self.w, h)

    def cut_bottom(self, h: float, gap: float = 0) -> "Box":
        self.h -= h + gap
        return Box(self.x, self.bottom + gap, self.w, h)

    def cut_left(self, w: float, gap: float = 0) -> "Box":
        self.x = self.x + w + gap
        self.w = self.w - w - gap
        return Box(self.x - w - gap, self.y, w, self.h)

    def cut_right(self, w: float, gap: float = 0) -> "Box":
        self.w -= w + gap
        return Box(self.right + gap, self.y, w, self.h)

    def columns(self, *weights: float, gap: float = GAP) -> list["Box"]:
        rest = self.inset(0)
        unit = (self.w - gap * (len(weights) - 1)) / sum(weights)
        return [rest.cut_left(unit * weight, gap) for weight in weights]

    def rows(self, *weights: float, gap: float = GAP) -> list["Box"]:
        rest = self.inset(0)
        unit = (self.h - gap * (len(weights) - 1)) / sum(weights)
        return [rest.cut_top(unit * weight, gap) for weight in weights]
