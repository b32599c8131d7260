"""Matrices as colours, and the legends that say what the colours mean."""

import functools

import numpy as np
import pygame

from game.core.kernel import Array
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.theme import DIVERGING, MUTED, RAISED, SEQUENTIAL, TINY, Colour


@functools.cache
def _ramp(signed: bool) -> Array:
    stops = np.array(DIVERGING if signed else SEQUENTIAL)
    places = np.linspace(0, len(stops) - 1, 255)
    return np.column_stack([np.interp(places, range(len(stops)), part) for part in stops.T]).astype(np.uint8)


def colours(values: Array, signed: bool = False) -> Array:
    """Values run from 0 to 1, or from −1 if `signed`. Zero is black on both scales."""
    shares = np.nan_to_num((values + 1) / 2 if signed else values)
    return _ramp(signed)[np.rint(np.clip(shares, 0, 1) * 254).astype(int)]


def colour_of(value: float, signed: bool = False) -> Colour:
    red, green, blue = colours(np.array(value), signed).tolist()
    return red, green, blue


def paint(canvas: Canvas, box: Box, pixels: Array, opacity: Array | None = None) -> None:
    """Stretches colours, by row and column, over the box."""
    small = pygame.surfarray.make_surface(pixels.swapaxes(0, 1))
    rect = canvas.rect(box)
    if opacity is not None:
        small = pygame.image.frombytes(
            np.dstack([pixels[..., ::-1], opacity]).astype(np.uint8).tobytes(), small.size, "BGRA"
        )
    canvas.surface.blit(pygame.transform.scale(small, rect.size), rect)


def draw_heatmap(canvas: Canvas, box: Box, matrix: Array, signed: bool) -> None:
    paint(canvas, box, colours(matrix, signed))
    rows, columns = matrix.shape
    rect = canvas.rect(box)
    has_grid = min(rect.w / columns, rect.h / rows) >= 7
    thick = max(round(0.7 * canvas.scale), 1)

    def grid_lines(cells: int, pixels: int) -> list[int]:
        edges = range(0, cells + 1, 1 if has_grid else cells)
        return [min(max(round(edge * pixels / cells) - thick // 2, 0), pixels - thick) for edge in edges]

    for x in grid_lines(columns, rect.w):
        canvas.surface.fill(RAISED, (rect.x + x, rect.y, thick, rect.h))
    for y in grid_lines(rows, rect.h):
        canvas.surface.fill(RAISED, (rect.x, rect.y + y, rect.w, thick))


def draw_scale(canvas: Canvas, box: Box, low: str, high: str, signed: bool = False, width: float = 64) -> None:
    """Takes its room off the left of `box`."""
    box.cut_left(canvas.text(low, box, TINY, MUTED), 5)
    paint(canvas, box.cut_left(width, 5).centred(width, 9), _ramp(signed)[None, ::4])
    box.cut_left(canvas.text(high, box, TINY, MUTED), 14)


def draw_levels(canvas: Canvas, box: Box, names: tuple[str, ...]) -> None:
    """On two lines if the box is tall enough."""
    lines = box.rows(*[1] * (2 if box.h >= 28 else 1), gap=0)
    for level, name in enumerate(names):
        line = lines[level * len(lines) // len(names)]
        swatch = line.cut_left(10, 4).centred(10, 10)
        canvas.rimmed(swatch, colour_of(level / (len(names) - 1)), 2, RAISED)
        line.cut_left(canvas.text(name, line, TINY, MUTED), 9)
