"""Draws a Snake board."""

import math

import numpy as np
import pygame

from game.core.kernel import Array, Record
from game.snake.state import DX, DY, Ending, Tile
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas, disc
from game.ui.toolkit.grid import Effects, Grid
from game.ui.toolkit.theme import BACK, BAD, FAINT, GOOD, WARN, WHITE, Colour, mix

COLOURS: tuple[Colour, ...] = (GOOD, (187, 140, 255))
FLOORS: tuple[Colour, Colour] = ((22, 36, 42), (26, 42, 48))
WALL, WALL_SIDE = (62, 88, 108), (38, 56, 73)


def spine(state: Record) -> Array:
    """The x and y of each tile of the body, from the tail to the head."""
    laid = state["laid"][: state["height"], : state["width"]]
    y, x = np.nonzero(laid > state["head"] - state["length"])
    return np.column_stack([x, y])[np.argsort(laid[y, x])].astype(float)


def gliding_spine(before: Record, after: Record, glide: float) -> Array:
    points = spine(after)
    if after["head"] == before["head"] + 1:
        if after["length"] == before["length"]:
            old_tail = spine(before)[0]
            points = np.vstack([old_tail + (points[0] - old_tail) * glide, points])
        points[-1] = points[-2] + (points[-1] - points[-2]) * glide
    return points


class Scene:
    def __init__(self, board: int) -> None:
        self.effects, self.skin = Effects(), COLOURS[board]

    def colour(self, seat: int) -> Colour:
        return self.skin

    def draw_portrait(self, canvas: Canvas, box: Box, seat: int) -> None:
        self._draw_head(canvas, box.centre, min(box.w, box.h) * 0.9, (0, 1), self.skin, dead=False, tongue=False)

    def details(self, state: Record, seat: int) -> str:
        return f"length {state['length']} · {state['length'] / state['open_area']:.0%} full"

    def alert(self, state: Record) -> str:
        left = state["patience"] - state["hunger"]
        return f"Starving in {left}" if left < 25 and not state["over"] else ""

    def notice(self, before: Record, after: Record, now: float) -> list[str]:
        x, y, gain = int(after["x"]), int(after["y"]), after["score"] - before["score"]
        if gain:
            self.effects.add(now, x, y, WARN if gain > 1 else BAD, f"+{gain}")
            return ["golden" if gain > 1 else "eat"]
        if after["over"] and not before["over"]:
            self.effects.add(now, x, y, self.skin)
            return ["die"]
        return []

    def draw_ground(self, canvas: Canvas, grid: Grid, before: Record, after: Record, glide: float) -> None:
        walls = after["tile"][: grid.rows, : grid.columns] == Tile.WALL
        canvas.layer(self, walls.tobytes(), grid.box, FLOORS[0], lambda layer: self._draw_tiles(layer, grid, walls))

    def draw(
        self, canvas: Canvas, grid: Grid, before: Record, after: Record, glide: float, now: float, calm: bool
    ) -> None:
        tiles = after["tile"][: grid.rows, : grid.columns]
        food = np.maximum(tiles, before["tile"][: grid.rows, : grid.columns]) if glide < 0.6 else tiles
        for y, x in np.argwhere(food >= Tile.APPLE).tolist():
            bob = 0 if calm else 0.035 * math.sin(4 * now + x + 2 * y)
            canvas.sprite("apple" if food[y, x] == Tile.APPLE else "golden", grid.centre(x, y + bob), grid.tile * 0.95)
        dead = after["ending"] > Ending.FILLED
        skin = mix(self.skin, FAINT, 0.6) if dead else self.skin
        points = gliding_spine(before, after, glide)
        self._draw_body(canvas, grid, points, skin)
        heading = (int(DX[after["heading"]]), int(DY[after["heading"]]))
        self._draw_head(canvas, grid.centre(*points[-1]), grid.tile, heading, skin, dead, not calm and now % 1.7 < 0.25)
        if not calm:
            self.effects.draw(canvas, grid, now)

    def _draw_tiles(self, canvas: Canvas, grid: Grid, walls: Array) -> None:
        tile = grid.tile
        checks = np.array(FLOORS, np.uint8)[np.indices(walls.T.shape).sum(axis=0) % 2]
        checks[[0, -1]] = checks[:, [0, -1]] = WALL_SIDE  # no floor shows at the border's rounded corners
        canvas.surface.blit(pygame.transform.scale(pygame.surfarray.make_surface(checks), canvas.surface.size))
        for colour, lift in ((WALL_SIDE, 0.0), (WALL, 0.13)):
            for across, lines in ((True, walls), (False, walls.T)):
                for line, flags in enumerate(lines):  # each run of wall is one rounded bar
                    for start, stop in np.flatnonzero(np.diff(flags, prepend=0, append=0)).reshape(-1, 2).tolist():
                        bar = grid.cell(start, line) if across else grid.cell(line, start)
                        bar.w, bar.h = (tile * (stop - start), tile) if across else (tile, tile * (stop - start))
                        bar.h -= tile * lift
                        if across or stop - start > 1:
                            canvas.fill(bar, colour, tile * 0.22)

    def _draw_body(self, canvas: Canvas, grid: Grid, points: Array, skin: Colour) -> None:
        """Straight stretches are one bar each, so a snake of thousands of tiles still draws in time."""
        turns = np.abs(np.diff(np.sign(np.diff(points, axis=0)), axis=0)).any(axis=1)
        origin, tile = np.array(canvas.pixel(grid.centre(0, 0))), grid.tile * canvas.scale
        corners = points[np.concatenate([[True], turns, [True]])] * tile + origin
        roomy = tile >= 24 and len(points) < 400
        for colour, share in ((mix(skin, BACK, 0.45), 0.8), (skin, 0.68)) if roomy else ((skin, 0.72),):
            width = max(round(tile * share / 2) * 2, 2)
            places = np.rint(corners - width / 2).astype(int)
            joint = disc(width, colour)
            canvas.surface.fblits([(joint, place) for place in places.tolist()])
            lengths = np.abs(np.diff(places, axis=0))  # 0 across each stretch
            starts = np.minimum(places[:-1], places[1:]) + width // 2 * (lengths > 0)
            for bar in np.hstack([starts, np.where(lengths > 0, lengths, width)])[lengths.any(axis=1)].tolist():
                pygame.draw.rect(canvas.surface, colour, bar)
        if roomy:  # spots, a tile apart from the head back, so that they travel with the body
            along = np.concatenate([[0], np.abs(np.diff(points, axis=0)).sum(axis=1).cumsum()])
            at = np.arange(along[-1] - 1, -0.01, -1)
            spot = disc(round(tile * 0.24), mix(skin, WHITE, 0.45))
            places = np.column_stack([np.interp(at, along, axis) for axis in points.T]) * tile + origin - spot.width / 2
            canvas.surface.fblits([(spot, place) for place in np.rint(places).astype(int).tolist()])

    def _draw_head(
        self,
        canvas: Canvas,
        centre: tuple[float, float],
        tile: float,
        heading: tuple[int, int],
        skin: Colour,
        dead: bool,
        tongue: bool,
    ) -> None:
        def at(ahead: float, aside: float) -> tuple[float, float]:
            return (
                centre[0] + tile * (ahead * heading[0] - aside * heading[1]),
                centre[1] + tile * (ahead * heading[1] + aside * heading[0]),
            )

        for side in (-1.0, 1.0) if tongue and not dead else ():
            canvas.line([at(0.4, 0), at(0.64, 0), at(0.75, 0.09 * side)], BAD, tile * 0.05)
        canvas.dot(centre, tile * 0.49, mix(skin, BACK, 0.45))
        canvas.dot(centre, tile * 0.44, skin)
        for side in (-0.2, 0.2):
            canvas.dot(at(0.08, side), tile * 0.17, WHITE)
            if dead:
                canvas.line([at(0, side - 0.08), at(0.16, side + 0.08)], BACK, tile * 0.05)
                canvas.line([at(0, side + 0.08), at(0.16, side - 0.08)], BACK, tile * 0.05)
            else:
                canvas.dot(at(0.13, side), tile * 0.09, BACK)
