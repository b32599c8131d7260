"""Draws a map's symbols, each by the meaning that its game's reader gives it."""

from game.ui.screens.editor.sketch import Sketch
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.scene import Scene
from game.ui.toolkit.theme import BACK, MUTED, RAISED, TEXT, WHITE, Style, mix

FLOORS = (RAISED, mix(RAISED, WHITE, 0.04))
PLAIN_WALL = (92, 122, 146)
# Each has a picture for each look, in a game whose maps have looks.
LOOK_SPRITES = {"wall": "wall", "crate": "crate", "crate by chance": "crate"}
SPRITES = {"extra bomb": "item-bomb", "longer blast": "item-reach", "kick": "item-kick"}


def draw_tile(canvas: Canvas, box: Box, symbol: str, sketch: Sketch, scene: Scene, shade: int = 0) -> None:
    """A symbol that has no picture is written out."""
    meaning = sketch.form.symbols[symbol]
    lettering = Style("display", box.h * 0.6)
    canvas.fill(box, FLOORS[shade])
    if symbol in sketch.starts:
        canvas.dot(box.centre, box.w * 0.42, scene.colour(sketch.starts.index(symbol)))
        canvas.text(symbol, box, lettering, BACK, 0.5)
    elif meaning in LOOK_SPRITES and "look" in sketch.form.headers:
        is_by_chance = meaning == "crate by chance"
        picture = f"{LOOK_SPRITES[meaning]}-{sketch.header('look')}"
        canvas.sprite(picture, box.centre, box.w, 0.4 if is_by_chance else 1)
        if is_by_chance:
            canvas.text(symbol, box, lettering, TEXT, 0.5)
    elif meaning in SPRITES:
        canvas.sprite(SPRITES[meaning], box.centre, box.w * 0.92)
    elif symbol == sketch.wall:
        canvas.fill(box.inset(box.w * 0.03), PLAIN_WALL, box.w * 0.12)
    elif symbol != sketch.floor:
        canvas.text(symbol, box, lettering, MUTED, 0.5)


def draw_sketch(canvas: Canvas, grid: Grid, sketch: Sketch, scene: Scene) -> None:
    def paint(layer: Canvas) -> None:
        for y, row in enumerate(sketch.rows):
            for x, symbol in enumerate(row):
                draw_tile(layer, grid.cell(x, y), symbol, sketch, scene, (x + y) % 2)

    canvas.layer("sketch", sketch.drawing, grid.box, BACK, paint)
