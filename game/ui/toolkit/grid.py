"""Where a board's tiles fall on the canvas."""

import functools
import math
from dataclasses import dataclass

from game.ui.toolkit.box import Box, Point
from game.ui.toolkit.canvas import Canvas


@dataclass(frozen=True)
class Grid:
    box: Box
    columns: int
    rows: int

    @classmethod
    def within(cls, canvas: Canvas, room: Box, columns: int, rows: int) -> "Grid":
        """Tiles are a whole number of pixels, so that none is blurred or a pixel wider than the next."""
        tile = max(math.floor(min(room.w / columns, room.h / rows) * canvas.scale), 1) / canvas.scale
        box = room.centred(tile * columns, tile * rows)
        box.x = round(box.x * canvas.scale) / canvas.scale
        box.y = round(box.y * canvas.scale) / canvas.scale
        return cls(box, columns, rows)

    @functools.cached_property
    def tile(self) -> float:
        return self.box.w / self.columns

    def cell(self, x: float, y: float) -> Box:
        return Box(self.box.x + x * self.tile, self.box.y + y * self.tile, self.tile, self.tile)

    def centre(self, x: float, y: float) -> Point:
        return self.box.x + (x + 0.5) * self.tile, self.box.y + (y + 0.5) * self.tile

    def tile_at(self, point: Point) -> tuple[int, int]:
        """It may lie off the board."""
        return math.floor((point[0] - self.box.x) / self.tile), math.floor((point[1] - self.box.y) / self.tile)

    def under(self, point: Point) -> tuple[int, int] | None:
        x, y = self.tile_at(point)
        return (x, y) if 0 <= x < self.columns and 0 <= y < self.rows else None
