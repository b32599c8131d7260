"""Draws a Bomberman board."""

import math

import numpy as np

from game.bomberman.maps import CLOSING_ORDER, WARNING_TURNS
from game.bomberman.state import DX, DY, Item, Tile
from game.core.kernel import Array, Record
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.grid import Effects, Grid
from game.ui.toolkit.theme import BAD, FAINT, WARN, Colour, mix

COLOURS: tuple[Colour, ...] = ((86, 185, 245), (255, 107, 102), (255, 216, 77), (187, 140, 255))
FLOORS: tuple[Colour, Colour] = ((42, 48, 72), (47, 54, 80))
WOOD: Colour = (217, 156, 92)
FLAMES: tuple[tuple[Colour, float], ...] = (((240, 84, 44), 0.88), ((255, 170, 52), 0.64), ((255, 248, 205), 0.34))
ITEMS = {Item.BOMB: "item-bomb", Item.REACH: "item-reach", Item.KICK: "item-kick"}
GAINS = {Item.BOMB: "+bomb", Item.REACH: "+blast", Item.KICK: "kick"}
FLASH, FALL = 0.42, 0.9  # seconds that a blast and a death take


def cells(mask: Array) -> list[tuple[int, int]]:
    y, x = np.nonzero(mask)
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _has_slow_turns(state: Record) -> bool:
    """A fuse lasts about two seconds under any rules, so a short one means slow turns."""
    return bool(state["rules"]["fuse"] < 10)


def _moment(before: Record, after: Record, glide: float) -> tuple[float, Record]:
    """How far the players have moved, and the board to show: it changes half way, so a near escape looks like one."""
    if _has_slow_turns(after):
        glide = min(glide * 1.6, 1)  # a stroll would feel late
    return glide, after if glide >= 0.5 else before


def _danger(state: Record) -> str:
    """The warning in force, with a place for the turns left."""
    rules, turn = state["rules"], state["turn"]
    if rules["bell"] and turn > rules["bell"] - 75:
        return "Most points wins in {} turns"
    if rules["closing_rings"] and turn >= rules["sudden_death"] - 2 * WARNING_TURNS:
        return "The walls are closing in"
    if rules["rain"] and turn > rules["sudden_death"]:
        return "Sudden death"
    return ""


def _sliding(state: Record) -> int:
    return int(((state["slide"] > 0) & (state["fuse"] > 0)).sum())


class Scene:
    def __init__(self, board: int) -> None:
        self.effects = Effects()
        self.facing = [(0, 0)] * len(COLOURS)
        self.died = [-math.inf] * len(COLOURS)
        self.lit: dict[tuple[int, int], float] = {}  # when each cell last burned

    def colour(self, seat: int) -> Colour:
        return COLOURS[seat]

    def draw_portrait(self, canvas: Canvas, box: Box, seat: int) -> None:
        canvas.sprite(f"player{seat}", box.centre, min(box.w, box.h))
        canvas.sprite("eyes", box.centre, min(box.w, box.h))

    def details(self, state: Record, seat: int) -> str:
        if not state["rules"]["drop_chance"]:
            return ""
        return f"bombs {state['stock'][seat]} · blast {state['reach'][seat]}" + (
            " · kick" if state["kick"][seat] else ""
        )

    def alert(self, state: Record) -> str:
        return _danger(state).format(state["rules"]["bell"] - state["turn"])

    def notice(self, before: Record, after: Record, now: float) -> list[str]:
        for x, y in cells((before["tile"] == Tile.CRATE) & (after["tile"] == Tile.FLOOR)):
            self.effects.add(now + 0.08, x, y, WOOD)  # once the blast is on show
        happened = {
            "place": (after["fuse"] == after["rules"]["fuse"]).any(),
            "kick": _sliding(after) > _sliding(before),
            "blast": ((after["fire"] >= before["fire"]) & (after["fire"] > 0)).any(),
            "wall": ((after["tile"] == Tile.WALL) & (before["tile"] != Tile.WALL)).any(),
            "warning": _danger(after) != _danger(before),
        }
        for seat in range(after["seats"]):
            x, y = int(after["x"][seat]), int(after["y"][seat])
            self.facing[seat] = (x - int(before["x"][seat]), y - int(before["y"][seat]))
            if before["alive"][seat] and not after["alive"][seat]:
                self.died[seat], happened["die"] = now, True
                self.effects.add(now, x, y, COLOURS[seat])
            elif after["alive"][seat] and before["item"][y, x]:
                happened["item"] = True
                self.effects.add(now, x, y, WARN, GAINS[before["item"][y, x]])
        return [sound for sound, did in happened.items() if did]

    def draw_ground(self, canvas: Canvas, grid: Grid, before: Record, after: Record, glide: float) -> None:
        _, shown = _moment(before, after, glide)
        tiles = shown["tile"][: grid.rows, : grid.columns]
        canvas.layer(self, tiles.tobytes(), grid.box, FLOORS[0], lambda layer: self._draw_tiles(layer, grid, tiles))
        self._draw_falling_walls(canvas, grid, shown, tiles)

    def draw(
        self, canvas: Canvas, grid: Grid, before: Record, after: Record, glide: float, now: float, calm: bool
    ) -> None:
        (glide, shown), beat = _moment(before, after, glide), 0 if calm else now
        for x, y in cells(shown["item"]):
            canvas.sprite(
                ITEMS[shown["item"][y, x]], grid.centre(x, y + 0.03 * math.sin(5 * beat + x)), grid.tile * 0.92
            )
        for x, y in cells((after["fuse"] > 0) | (shown["fuse"] > 0) & (after["fire"] > 0)):
            self._draw_bomb(canvas, grid, after if after["fuse"][y, x] else before, x, y, glide, beat)
        self._draw_fire(canvas, grid, shown, now, beat)
        for seat in sorted(range(after["seats"]), key=lambda seat: (after["alive"][seat], after["y"][seat])):
            self._draw_player(canvas, grid, before, after, seat, glide, now, calm)
        if not calm:
            self.effects.draw(canvas, grid, now)

    def _draw_tiles(self, canvas: Canvas, grid: Grid, tiles: Array) -> None:
        for (y, x), tile in np.ndenumerate(tiles):
            if (x + y) % 2 and tile != Tile.WALL:
                canvas.fill(grid.cell(x, y), FLOORS[1])
            if tile != Tile.FLOOR:
                canvas.sprite("crate" if tile == Tile.CRATE else "wall", grid.centre(x, y), grid.tile)

    def _draw_falling_walls(self, canvas: Canvas, grid: Grid, state: Record, tiles: Array) -> None:
        rules = state["rules"]
        if rules["closing_rings"] and self.alert(state):
            left = rules["sudden_death"] + rules["closing_pace"] * CLOSING_ORDER - state["turn"]
            left[(inner := np.s_[rules["closing_rings"] : -rules["closing_rings"]]), inner] = WARNING_TURNS
            for x, y in cells((left < WARNING_TURNS) & (tiles != Tile.WALL)):
                near = 1 - max(left[y, x], 0) / WARNING_TURNS
                canvas.fill(
                    grid.cell(x, y).inset(grid.tile * 0.42 * (1 - near) + 1), mix(FLOORS[0], BAD, 0.3 + 0.4 * near), 4
                )

    def _draw_bomb(self, canvas: Canvas, grid: Grid, state: Record, x: int, y: int, glide: float, beat: float) -> None:
        slide, owners, tile = max(state["slide"][y, x], 0), int(state["owners"][y, x]), grid.tile
        left = min((state["fuse"][y, x] + 1 - glide) / (state["rules"]["fuse"] + 1), 1)
        cx, cy = grid.centre(x - DX[slide] * (1 - glide), y - DY[slide] * (1 - glide))
        size = tile * (0.94 + round(3 * math.sin(beat * (22 if left < 0.4 else 8))) * 0.015)
        if left < 0.4:
            canvas.dot((cx - 0.02 * size, cy + 0.07 * size), size * 0.41, BAD)
        canvas.sprite("bomb", (cx, cy), size)
        canvas.dot(
            (cx + 0.04 * size, cy + 0.15 * size), size * 0.1, COLOURS[owners.bit_length() - 1] if owners else FAINT
        )
        cord = [
            (cx + tile * (0.15 + 0.3 * part), cy - tile * (0.32 + 0.15 * math.sin(part * 3)))
            for part in np.linspace(0, left, 5)
        ]
        canvas.line(cord, (235, 214, 170), tile * 0.05)
        canvas.sprite("spark", cord[-1], tile * (0.3 + 0.05 * round(math.sin(beat * 40))))

    def _draw_fire(self, canvas: Canvas, grid: Grid, state: Record, now: float, beat: float) -> None:
        """Flame lingers a moment after it stops killing, but thin and fading."""
        fade = FLASH / 2 if _has_slow_turns(state) else 0.08
        self.lit = {cell: at for cell, at in self.lit.items() if 0 <= now - at < fade} | dict.fromkeys(
            cells(state["fire"]), now
        )
        for colour, width in FLAMES:
            for (x, y), at in self.lit.items():
                flicker = 0.94 + 0.06 * math.sin(beat * 35 + 2 * x + 3 * y)
                thick = grid.tile * width * (1 - (now - at) / fade)
                cx, cy = grid.centre(x, y)
                if (x + 1, y) in self.lit:
                    canvas.fill(Box(cx, cy - thick * 0.42, grid.tile, thick * 0.84), colour)
                if (x, y + 1) in self.lit:
                    canvas.fill(Box(cx - thick * 0.42, cy, thick * 0.84, grid.tile), colour)
                canvas.dot((cx, cy), round(thick * flicker / 2), colour)

    def _draw_player(
        self, canvas: Canvas, grid: Grid, before: Record, after: Record, seat: int, glide: float, now: float, calm: bool
    ) -> None:
        fallen = 0 if after["alive"][seat] else (now - self.died[seat]) / FALL
        if not 0 <= fallen < 1:
            return
        x, y = (before[axis][seat] + (after[axis][seat] - before[axis][seat]) * glide for axis in "xy")
        sharing = [
            other
            for other in range(after["seats"])
            if after["alive"][other] and (after["x"][other], after["y"][other]) == (after["x"][seat], after["y"][seat])
        ]
        if seat in sharing:
            x += 0.26 * (sharing.index(seat) - (len(sharing) - 1) / 2) * glide
        dx, dy = self.facing[seat]
        hop = 0 if calm else 0.09 * math.sin(math.pi * glide) * bool(dx or dy) + 0.5 * fallen
        if not fallen:
            canvas.sprite("shadow", grid.centre(x, y), grid.tile)
        y -= 0.05 + hop
        canvas.sprite(f"player{seat}", grid.centre(x, y), grid.tile * 0.96, 1 - fallen)
        canvas.sprite(
            "eyes-out" if fallen else "eyes", grid.centre(x + 0.06 * dx, y + 0.04 * dy), grid.tile * 0.96, 1 - fallen
        )
