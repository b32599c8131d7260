"""Draws a Bomberman board."""

import math
from typing import NamedTuple

import numpy as np

from game.bomberman.maps import WARNING_TURNS, turns_until_closed
from game.bomberman.settings import Bomberman
from game.bomberman.state import DX, DY, MOVES, Item, Tile
from game.core.kernel import Array, Record
from game.core.maps import Cell
from game.core.settings import Settings
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.scene import Effects, Pose
from game.ui.toolkit.theme import BACK, BAD, FAINT, WARN, Colour, Style, mix


class Look(NamedTuple):
    """Its sprites are `wall-NAME`, `crate-NAME` and `floor-NAME`."""

    name: str
    floors: tuple[Colour, Colour]
    frame: Colour
    debris: Colour


LOOKS = {
    look.name: look
    for look in (
        Look("classic", ((42, 48, 72), (47, 54, 80)), (96, 107, 148), (217, 156, 92)),
        Look("ice", ((74, 116, 156), (81, 125, 166)), (214, 234, 250), (190, 240, 252)),
        Look("forest", ((44, 88, 54), (49, 97, 59)), (122, 88, 54), (128, 208, 88)),
        Look("desert", ((140, 108, 68), (149, 116, 74)), (230, 200, 138), (222, 120, 70)),
        Look("lava", ((68, 42, 46), (76, 47, 50)), (214, 84, 36), (200, 150, 128)),
        Look("night", ((21, 21, 48), (26, 26, 58)), (150, 104, 226), (127, 245, 230)),
    )
}
COLOURS: tuple[Colour, ...] = ((86, 185, 245), (255, 107, 102), (255, 216, 77), (187, 140, 255))
CORD: Colour = (235, 214, 170)
FLAMES: tuple[tuple[Colour, float], ...] = (((240, 84, 44), 0.88), ((255, 170, 52), 0.64), ((255, 248, 205), 0.34))
ITEMS = {Item.BOMB: "item-bomb", Item.REACH: "item-reach", Item.KICK: "item-kick"}
GAINS = {Item.BOMB: "+bomb", Item.REACH: "+blast", Item.KICK: "kick"}
FLASH = 0.42  # seconds that a blast takes
FALL = 0.9  # and a death
HOP = 0.09  # tiles
BELL_WARNING = 75  # turns


def cells(mask: Array) -> list[Cell]:
    y, x = np.nonzero(mask)
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _position(state: Record, seat: int) -> Cell:
    return int(state["x"][seat]), int(state["y"][seat])


def _seats_on(state: Record, cell: Cell) -> list[int]:
    return [seat for seat in range(state["seats"]) if state["alive"][seat] and _position(state, seat) == cell]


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
    rules = state["rules"]
    turn = state["turn"]
    if rules["bell"] and turn > rules["bell"] - BELL_WARNING:
        return "Most points wins in {} turns"
    if rules["closing_rings"] and turn >= rules["sudden_death"] - 2 * WARNING_TURNS:
        return "The walls are closing in"
    if rules["rain"] and turn > rules["sudden_death"]:
        return "Sudden death"
    return ""


def _sliding(state: Record) -> int:
    return int(((state["slide"] > 0) & (state["fuse"] > 0)).sum())


def _blast(state: Record, x: int, y: int) -> list[Cell]:
    reached = [(x, y)]
    for move in MOVES:
        for distance in range(1, state["blast"][y, x] + 1):
            far_x = x + int(DX[move]) * distance
            far_y = y + int(DY[move]) * distance
            is_on_board = 0 <= far_x < state["width"] and 0 <= far_y < state["height"]
            if not is_on_board or state["tile"][far_y, far_x] == Tile.WALL:
                break
            reached.append((far_x, far_y))
            if state["tile"][far_y, far_x] == Tile.CRATE:
                break
    return reached


def coming_blasts(state: Record) -> tuple[dict[Cell, int], dict[Cell, int]]:
    """The turns until each bomb goes off, chains included, and until each cell in reach burns, as the board stands."""
    waiting = {(x, y): int(state["fuse"][y, x]) for x, y in cells(state["fuse"])}
    fuses = {}
    burns: dict[Cell, int] = {}
    while waiting:
        bomb = min(waiting, key=waiting.__getitem__)
        fuses[bomb] = waiting.pop(bomb)
        for cell in _blast(state, *bomb):
            burns.setdefault(cell, fuses[bomb])
            if state["rules"]["chains"] and cell in waiting:
                waiting[cell] = min(waiting[cell], fuses[bomb] + int(state["rules"]["chain_delay"]))
    return fuses, burns


class Scene:
    def __init__(self, board: int) -> None:
        self.effects = Effects()
        self.look = LOOKS["classic"]
        self.poses: dict[int, Pose] = {}
        self.died = [-math.inf] * len(COLOURS)
        self.lit: dict[Cell, float] = {}  # when each cell last burned
        self._last_turn = -1  # that was noticed
        self._last_turn_at = 0.0

    def set_theme(self, settings: Settings) -> None:
        assert isinstance(settings, Bomberman)
        self.look = LOOKS[settings.look]

    def colour(self, seat: int) -> Colour:
        return COLOURS[seat]

    def draw_portrait(self, canvas: Canvas, box: Box, seat: int) -> None:
        canvas.sprite(f"player{seat}", box.centre, min(box.w, box.h))
        canvas.sprite("eyes", box.centre, min(box.w, box.h))

    def details(self, state: Record, seat: int) -> str:
        if not state["rules"]["drop_chance"]:
            return ""
        powers = [f"bombs {state['stock'][seat]}", f"blast {state['reach'][seat]}"]
        if state["kick"][seat]:
            powers.append("kick")
        return " · ".join(powers)

    def alert(self, state: Record) -> str:
        return _danger(state).format(state["rules"]["bell"] - state["turn"])

    def deadline(self, state: Record) -> int:
        return int(state["rules"]["bell"] or state["rules"]["sudden_death"])

    def notice(self, before: Record, after: Record, now: float) -> list[str]:
        self._last_turn = int(after["turn"])
        self._last_turn_at = now
        for x, y in cells((before["tile"] == Tile.CRATE) & (after["tile"] == Tile.FLOOR)):
            self.effects.add(now + 0.08, x, y, self.look.debris)  # once the blast is on show
        happened = {
            "place": (after["fuse"] == after["rules"]["fuse"]).any(),
            "kick": _sliding(after) > _sliding(before),
            "blast": ((after["fire"] >= before["fire"]) & (after["fire"] > 0)).any(),
            "wall": ((after["tile"] == Tile.WALL) & (before["tile"] != Tile.WALL)).any(),
            "warning": _danger(after) != _danger(before),
        }
        for seat in range(after["seats"]):
            x, y = _position(after, seat)
            if before["alive"][seat] and not after["alive"][seat]:
                happened["die"] = True
                self.died[seat] = now
                self.effects.add(now, x, y, COLOURS[seat])
            elif after["alive"][seat] and before["item"][y, x]:
                happened["item"] = True
                self.effects.add(now, x, y, WARN, GAINS[before["item"][y, x]])
        return [sound for sound, did in happened.items() if did]

    def draw_ground(self, canvas: Canvas, grid: Grid, before: Record, after: Record, glide: float) -> None:
        _, shown = _moment(before, after, glide)
        tiles = shown["tile"][: grid.rows, : grid.columns]
        canvas.outline(grid.box.inset(-4), self.look.frame, 4.5)
        canvas.layer(
            self, tiles.tobytes(), grid.box, self.look.floors[0], lambda layer: self._draw_tiles(layer, grid, tiles)
        )
        self._draw_falling_walls(canvas, grid, shown, tiles)

    def draw(
        self, canvas: Canvas, grid: Grid, before: Record, after: Record, glide: float, now: float, calm: bool
    ) -> None:
        glide, shown = _moment(before, after, glide)
        beat = 0 if calm else now
        for x, y in cells(shown["item"]):
            bob = 0.03 * math.sin(5 * beat + x)
            canvas.sprite(ITEMS[shown["item"][y, x]], grid.centre(x, y + bob), grid.tile * 0.92)
        self._draw_fire(canvas, grid, shown, now, beat)
        for x, y in cells((after["fuse"] > 0) | (shown["fuse"] > 0) & (after["fire"] > 0)):
            self._draw_bomb(canvas, grid, after if after["fuse"][y, x] else before, x, y, glide, beat)
        for seat in sorted(range(after["seats"]), key=lambda seat: (after["alive"][seat], after["y"][seat])):
            self._draw_player(canvas, grid, before, after, seat, glide, now, calm)
        if not calm:
            self.effects.draw(canvas, grid, now)

    def draw_hints(self, canvas: Canvas, grid: Grid, state: Record) -> None:
        fuses, burns = coming_blasts(state)
        for (x, y), turns in burns.items():
            is_next = turns == 1
            width = grid.tile * (0.07 if is_next else 0.03)
            canvas.outline(grid.cell(x, y).inset(grid.tile * 0.05), BAD if is_next else WARN, width)
        for (x, y), turns in fuses.items():
            badge = grid.cell(x - 0.3, y + 0.3)
            canvas.dot(badge.centre, grid.tile * 0.21, BACK)
            canvas.dot(badge.centre, grid.tile * 0.18, BAD if turns == 1 else WARN)
            canvas.text(str(turns), badge, Style("display", grid.tile * 0.25), BACK, 0.5)

    def _draw_tiles(self, canvas: Canvas, grid: Grid, tiles: Array) -> None:
        look = self.look
        for (y, x), tile in np.ndenumerate(tiles):
            floor = look.floors[(x + y) % 2]
            if (x + y) % 2:
                canvas.fill(grid.cell(x, y), floor)
            if tile != Tile.FLOOR:
                kind = "crate" if tile == Tile.CRATE else "wall"
                canvas.sprite(f"{kind}-{look.name}", grid.centre(x, y), grid.tile)
                continue
            if y == 0 or tiles[y - 1, x] == Tile.WALL:
                canvas.fill(grid.cell(x, y).cut_top(grid.tile * 0.14), mix(floor, BACK, 0.3))
            if (7 * x + 11 * y + x * y) % 5 == 2:  # scattered, and the same in every game
                canvas.sprite(f"floor-{look.name}", grid.centre(x, y), grid.tile)

    def _draw_falling_walls(self, canvas: Canvas, grid: Grid, state: Record, tiles: Array) -> None:
        if not (state["rules"]["closing_rings"] and _danger(state)):
            return
        left = turns_until_closed(state)
        for x, y in cells((left < WARNING_TURNS) & (tiles != Tile.WALL)):
            near = 1 - max(left[y, x], 0) / WARNING_TURNS
            shadow = grid.cell(x, y).inset(grid.tile * 0.42 * (1 - near) + 1)
            canvas.fill(shadow, mix(self.look.floors[0], BAD, 0.4 + 0.4 * near), 4)

    def _draw_bomb(self, canvas: Canvas, grid: Grid, state: Record, x: int, y: int, glide: float, beat: float) -> None:
        slide = max(state["slide"][y, x], 0)
        owners = int(state["owners"][y, x])
        tile = grid.tile
        left = min((state["fuse"][y, x] + 1 - glide) / (state["rules"]["fuse"] + 1), 1)
        cx, cy = grid.centre(x - DX[slide] * (1 - glide), y - DY[slide] * (1 - glide))
        size = tile * (0.94 + round(3 * math.sin(beat * (22 if left < 0.4 else 8))) * 0.015)
        if left < 0.4:
            canvas.dot((cx - 0.02 * size, cy + 0.07 * size), size * 0.41, BAD)
        canvas.sprite("bomb", (cx, cy), size)
        badge = COLOURS[owners.bit_length() - 1] if owners else FAINT
        canvas.dot((cx + 0.04 * size, cy + 0.15 * size), size * 0.1, badge)
        cord = [
            (cx + tile * (0.15 + 0.3 * part), cy - tile * (0.32 + 0.15 * math.sin(part * 3)))
            for part in np.linspace(0, left, 5)
        ]
        canvas.line(cord, CORD, tile * 0.05)
        canvas.sprite("spark", cord[-1], tile * (0.3 + 0.05 * round(math.sin(beat * 40))))

    def _draw_fire(self, canvas: Canvas, grid: Grid, state: Record, now: float, beat: float) -> None:
        """Flame lingers a moment after it stops killing, thin and fading. It does not wait for the next turn to go."""
        fade = FLASH / 2 if _has_slow_turns(state) else 0.08
        for x, y in cells(state["fire"]):
            is_spent = state["fire"][y, x] == 1 and state["turn"] == self._last_turn
            self.lit[x, y] = min(now, self._last_turn_at + FLASH) if is_spent else now
        self.lit = {cell: at for cell, at in self.lit.items() if 0 <= now - at < fade}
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

    def _pose(self, before: Record, after: Record, seat: int, glide: float) -> Pose:
        if seat in self.poses:
            return self.poses[seat]
        x, y = _position(before, seat)
        to_x, to_y = _position(after, seat)
        return Pose(x + (to_x - x) * glide, y + (to_y - y) * glide, (to_x - x, to_y - y))

    def _draw_player(
        self, canvas: Canvas, grid: Grid, before: Record, after: Record, seat: int, glide: float, now: float, calm: bool
    ) -> None:
        fallen = 0 if after["alive"][seat] else (now - self.died[seat]) / FALL
        if not 0 <= fallen < 1:
            return
        x, y, (dx, dy) = self._pose(before, after, seat, glide)
        cell_x, cell_y = _position(after, seat)
        settled = max(1 - 2 * math.dist((x, y), (cell_x, cell_y)), 0)
        lift = 0.05
        if not calm:
            lift += HOP * abs(math.sin(math.pi * (x + y))) + 0.5 * fallen
        sharing = _seats_on(after, (cell_x, cell_y))
        if seat in sharing:
            x += 0.26 * (sharing.index(seat) - (len(sharing) - 1) / 2) * settled
        size = grid.tile * 0.96
        if after["fuse"][cell_y, cell_x]:  # they stand on top of the bomb, which leaves it in sight
            lift += 0.33 * settled
            size *= 1 - round(3 * settled) * 0.09
        elif not fallen:
            canvas.sprite("shadow", grid.centre(x, y), grid.tile)
        eyes = "eyes-out" if fallen else "eyes"
        canvas.sprite(f"player{seat}", grid.centre(x, y - lift), size, 1 - fallen)
        canvas.sprite(eyes, grid.centre(x + 0.06 * dx, y - lift + 0.04 * dy), size, 1 - fallen)
