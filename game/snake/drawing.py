"""Draws a Snake board."""

import math
from collections.abc import Iterator

import numpy as np
import pygame

from game.core.kernel import Array, Record
from game.snake.state import DX, DY, SOLO, Ending, Event, Tile
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas, disc
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.scene import Effects
from game.ui.toolkit.theme import BACK, BAD, FAINT, GOOD, WARN, WHITE, Colour, mix

COLOURS: tuple[Colour, ...] = (GOOD, (187, 140, 255), (255, 163, 71), (226, 230, 240))
FLOORS: tuple[Colour, Colour] = ((22, 36, 42), (26, 42, 48))
WALL, WALL_SIDE = (62, 88, 108), (38, 56, 73)
WATER, RIPPLE, FOAM = (22, 74, 138), (44, 108, 178), (150, 215, 255)
SHALLOWS = (24, 66, 112)
CROWN = ((-0.3, 0.0), (-0.36, -0.4), (-0.16, -0.22), (0.0, -0.48), (0.16, -0.22), (0.36, -0.4), (0.3, 0.0))  # in tiles
LUNGE = 0.2  # of a tile, that a head moves towards what it hits


def _body(state: Record, seat: int) -> Array:
    board = np.s_[: state["height"], : state["width"]]
    return (state["laid"][board] > state["cleared"]) & (state["owner"][board] == seat)


def spine(state: Record, seat: int = SOLO) -> Array:
    """The x and y of each tile of the body, from the tail to the head."""
    y, x = np.nonzero(_body(state, seat))
    return np.column_stack([x, y])[np.argsort(state["laid"][y, x])].astype(float)


def gliding_spine(before: Record, after: Record, seat: int, glide: float) -> Array:
    points = spine(after, seat)
    moved = abs(after["x"][seat] - before["x"][seat]) + abs(after["y"][seat] - before["y"][seat])
    if moved == 1 and after["turn"] == before["turn"] + 1:
        if after["length"][seat] == before["length"][seat]:
            old_tail = spine(before, seat)[0]
            points = np.vstack([old_tail + (points[0] - old_tail) * glide, points])
        points[-1] = points[-2] + (points[-1] - points[-2]) * glide
    return points


def _is_duel(state: Record) -> bool:
    return bool(state["seats"] > 1)


def _leader(state: Record) -> int | None:
    """The snake that would win any head-on meeting."""
    lengths = np.where(state["ending"] <= Ending.WON, state["length"], 0)[: state["seats"]]
    longest = np.flatnonzero(lengths == lengths.max())
    return int(longest[0]) if _is_duel(state) and len(longest) == 1 else None


def _steps_to_flood(state: Record) -> int | None:
    """While a flood is being warned of."""
    steps = int(state["flood_turn"] - state["turn"])
    return steps if _is_duel(state) and steps <= state["rules"]["flood_warning"] else None


def _land(grid: Grid, shore_x: float, shore_y: float) -> Box:
    """What lies within these shores. It has no area once they have met."""
    width = max(grid.columns - 2 - 2 * shore_x, 0)
    height = max(grid.rows - 2 - 2 * shore_y, 0)
    return grid.box.centred(width * grid.tile, height * grid.tile)


def _fill_between(canvas: Canvas, outer: Box, inner: Box, colour: Colour) -> None:
    for band in (
        Box(outer.x, outer.y, outer.w, inner.y - outer.y),
        Box(outer.x, inner.bottom, outer.w, outer.bottom - inner.bottom),
        Box(outer.x, outer.y, inner.x - outer.x, outer.h),
        Box(inner.right, outer.y, outer.right - inner.right, outer.h),
    ):
        if min(band.w, band.h) > 0.01:
            canvas.fill(band, colour)


def _rows(table: Array) -> Iterator[tuple[int, ...]]:
    """One at a time: a list for each of thousands would set off the garbage collector, which takes two frames."""
    return zip(*table.T.tolist(), strict=True)


def _stamp(canvas: Canvas, image: pygame.Surface, places: Array) -> None:
    canvas.surface.fblits((image, place) for place in _rows(places))


class Scene:
    def __init__(self, board: int) -> None:
        self.effects = Effects()
        self.board = board

    def colour(self, seat: int) -> Colour:
        return COLOURS[self.board + seat]

    def draw_portrait(self, canvas: Canvas, box: Box, seat: int) -> None:
        self._draw_head(
            canvas, box.centre, min(box.w, box.h) * 0.9, (0, 1), self.colour(seat), dead=False, tongue=False
        )

    def details(self, state: Record, seat: int) -> str:
        length = state["length"][seat]
        if _is_duel(state):
            return f"length {length} · longest" if seat == _leader(state) else f"length {length}"
        return f"length {length} · {length / state['open_area']:.0%} full"

    def alert(self, state: Record) -> str:
        if state["over"]:
            return ""
        if _steps_to_flood(state) is not None:
            is_last = 2 * state["next_shore_x"] >= state["width"]
            return "Last tide: the longest wins" if is_last else "The tide is coming in"
        left = state["patience"] - state["hunger"][SOLO]
        return f"Starving in {left}" if left < 25 else ""

    def deadline(self, state: Record) -> int:
        """The turn of the first flood."""
        return int(state["flood_turn"]) if _is_duel(state) and not state["floods"] else 0

    def notice(self, before: Record, after: Record, now: float) -> list[str]:
        if after["turn"] == before["turn"]:
            return []
        sounds = []
        for seat in range(after["seats"]):
            x, y = int(after["x"][seat]), int(after["y"][seat])
            events = after["events"][seat]
            for event, colour, sound in ((Event.APPLE, BAD, "eat"), (Event.GOLDEN, WARN, "golden")):
                if events[event]:
                    self.effects.add(now, x, y, colour, f"+{after['points'][event]}")
                    sounds.append(sound)
            if events[Event.DEATH]:
                bursts = [(x, y)] if after["over"] else spine(before, seat)[::-2][:30].astype(int).tolist()
                for body_x, body_y in bursts:
                    self.effects.add(now, body_x, body_y, self.colour(seat))
                sounds.append("die")
        if after["floods"] > before["floods"]:
            sounds.append("wall")
        if _steps_to_flood(after) is not None and _steps_to_flood(before) is None:
            sounds.append("warning")
            crumbled = np.argwhere((before["tile"] == Tile.WALL) & (after["tile"] != Tile.WALL))
            for y, x in crumbled[:: len(crumbled) // 30 + 1].tolist():
                self.effects.add(now, x, y, WALL)
        return sounds

    def draw_ground(self, canvas: Canvas, grid: Grid, before: Record, after: Record, glide: float) -> None:
        walls = after["tile"][: grid.rows, : grid.columns] == Tile.WALL
        land = _land(grid, after["shore_x"], after["shore_y"])

        def paint(layer: Canvas) -> None:
            self._draw_tiles(layer, grid, walls)
            if after["floods"]:
                self._draw_water(layer, grid, land)

        canvas.layer(self, (walls.tobytes(), int(after["floods"])), grid.box, FLOORS[0], paint)
        if (steps := _steps_to_flood(after)) is not None:
            risen = 1 - (steps + 1 - glide) / (after["rules"]["flood_warning"] + 1)
            self._draw_rising_tide(canvas, grid, land, _land(grid, after["next_shore_x"], after["next_shore_y"]), risen)

    def draw(
        self, canvas: Canvas, grid: Grid, before: Record, after: Record, glide: float, now: float, calm: bool
    ) -> None:
        tiles = after["tile"][: grid.rows, : grid.columns]
        food = np.maximum(tiles, before["tile"][: grid.rows, : grid.columns]) if glide < 0.6 else tiles
        for y, x in np.argwhere(food >= Tile.APPLE).tolist():
            bob = 0 if calm else 0.035 * math.sin(4 * now + x + 2 * y)
            canvas.sprite("apple" if food[y, x] == Tile.APPLE else "golden", grid.centre(x, y + bob), grid.tile * 0.95)
        heads = {}
        for seat in sorted(range(after["seats"]), key=lambda seat: -after["ending"][seat]):  # the living on top
            if _body(after, seat).any():
                tongue = not calm and (now + 0.4 * seat) % 1.7 < 0.25
                heads[seat] = self._draw_snake(canvas, grid, before, after, seat, glide, tongue)
        if (leader := _leader(after)) is not None:
            x, y = heads[leader]
            for colour, size in ((BACK, 1.15), (WARN, 0.9)):
                canvas.polygon([grid.centre(x + dx * size, y - 0.56 + (dy + 0.2) * size) for dx, dy in CROWN], colour)
        if not calm:
            self.effects.draw(canvas, grid, now)

    def _draw_snake(
        self, canvas: Canvas, grid: Grid, before: Record, after: Record, seat: int, glide: float, tongue: bool
    ) -> Array:
        """Returns where its head is, in tiles."""
        dead = after["ending"][seat] > Ending.WON
        skin = mix(self.colour(seat), FAINT, 0.6) if dead else self.colour(seat)
        points = gliding_spine(before, after, seat, glide)
        self._draw_body(canvas, grid, points, skin)
        heading = (int(DX[after["heading"][seat]]), int(DY[after["heading"][seat]]))
        head: Array = points[-1]
        if dead and _is_duel(after):
            head = head + LUNGE * np.array(heading)
        self._draw_head(canvas, grid.centre(*head), grid.tile, heading, skin, dead, tongue)
        return head

    def _draw_water(self, canvas: Canvas, grid: Grid, land: Box) -> None:
        _fill_between(canvas, grid.box, land, WATER)
        for y in range(grid.rows):
            for x in range(y * 2 % 3, grid.columns, 3):
                centre_x, centre_y = grid.centre(x, y)
                if not (land.x < centre_x < land.right and land.y < centre_y < land.bottom):
                    wave = [grid.centre(x + part / 10, y + 0.06 * math.sin(1.6 * part)) for part in range(-4, 5)]
                    canvas.line(wave, RIPPLE, grid.tile * 0.06)
        if land.w:
            _fill_between(canvas, land.inset(-grid.tile * 0.26), land, RIPPLE)
            _fill_between(canvas, land.inset(-grid.tile * 0.1), land, FOAM)

    def _draw_rising_tide(self, canvas: Canvas, grid: Grid, land: Box, next_land: Box, risen: float) -> None:
        """Shallows cover all that will flood at once, and deeper water creeps over them as the time runs out."""
        if not land.w:
            return
        _fill_between(canvas, land, next_land, SHALLOWS)
        front = land.centred(land.w + (next_land.w - land.w) * risen, land.h + (next_land.h - land.h) * risen)
        _fill_between(canvas, land, front, RIPPLE)
        columns, rows = round(next_land.w / grid.tile), round(next_land.h / grid.tile)
        thick = max(grid.tile * 0.08, 1)
        for column in range(columns):  # a dashed line where the shore will be
            for y in (next_land.y, next_land.bottom):
                dash = Box(next_land.x + column * grid.tile, y, grid.tile, 0)
                canvas.fill(dash.centred(grid.tile / 2, thick), FOAM)
        for row in range(rows):
            for x in (next_land.x, next_land.right):
                dash = Box(x, next_land.y + row * grid.tile, 0, grid.tile)
                canvas.fill(dash.centred(thick, grid.tile / 2), FOAM)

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
            _stamp(canvas, disc(width, colour), places)
            lengths = np.abs(np.diff(places, axis=0))  # 0 across each stretch
            starts = np.minimum(places[:-1], places[1:]) + width // 2 * (lengths > 0)
            bars = np.hstack([starts, np.where(lengths > 0, lengths, width)])
            for bar in _rows(bars[lengths.any(axis=1)]):
                pygame.draw.rect(canvas.surface, colour, bar)
        if roomy:  # spots, a tile apart from the head back, so that they travel with the body
            along = np.concatenate([[0], np.abs(np.diff(points, axis=0)).sum(axis=1).cumsum()])
            at = np.arange(along[-1] - 1, -0.01, -1)
            spot = disc(round(tile * 0.24), mix(skin, WHITE, 0.45))
            places = np.column_stack([np.interp(at, along, axis) for axis in points.T]) * tile + origin - spot.width / 2
            _stamp(canvas, spot, np.rint(places).astype(int))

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

        if tongue and not dead:
            for side in (-1.0, 1.0):
                canvas.line([at(0.4, 0), at(0.64, 0), at(0.75, 0.09 * side)], BAD, tile * 0.05)
        canvas.dot(centre, tile * 0.49, mix(skin, BACK, 0.45))
        canvas.dot(centre, tile * 0.44, skin)
        for side in (-0.2, 0.2):
            canvas.dot(at(0.08, side), tile * 0.2, mix(skin, BACK, 0.45))
            canvas.dot(at(0.08, side), tile * 0.17, WHITE)
            if dead:
                canvas.line([at(0, side - 0.08), at(0.16, side + 0.08)], BACK, tile * 0.05)
                canvas.line([at(0, side + 0.08), at(0.16, side - 0.08)], BACK, tile * 0.05)
            else:
                canvas.dot(at(0.13, side), tile * 0.09, BACK)
