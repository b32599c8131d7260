"""Turns the mouse, the keys and a gamepad into strokes on a sketch."""

import pygame

from game.ui.input.events import key_of
from game.ui.input.gamepads import PAD
from game.ui.screens.editor.sketch import Cell, Sketch, cells_between
from game.ui.toolkit.focus import BACKSPACE, DIRECTIONS

PAINTING_KEYS = ("Enter", "Space")
ERASING_KEYS = (BACKSPACE, "Del")
TILE_STEPS = {"PgUp": -1, "PgDn": 1, ",": -1, ".": 1}


class Pen:
    def __init__(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.symbol = sketch.wall
        self._cell = (sketch.size.width // 2, sketch.size.height // 2)
        self._ink: str | None = None  # what it leaves as it moves, while it is held down
        self._held_by: object = None  # the key or button

    @property
    def cell(self) -> Cell:
        """On the board, even after that has shrunk."""
        width, height = self.sketch.size
        return min(self._cell[0], width - 1), min(self._cell[1], height - 1)

    def choose(self, symbol: str) -> None:
        self.symbol = symbol

    def step_tile(self, step: int) -> None:
        symbols = list(self.sketch.form.symbols)
        self.symbol = symbols[(symbols.index(self.symbol) + step) % len(symbols)]

    def _press(self, ink: str, held_by: object) -> None:
        self.lift()
        self._ink = ink
        self._held_by = held_by
        self.sketch.paint(self.cell, ink)

    def lift(self) -> None:
        self._ink = None
        self.sketch.end_stroke()

    def _move_to(self, cell: Cell) -> None:
        if self._ink in self.sketch.starts:  # it is carried, and clears nothing on its way
            self.sketch.undo_stroke()
            self.sketch.paint(cell, self._ink)
        elif self._ink:
            for passed in cells_between(self.cell, cell):
                self.sketch.paint(passed, self._ink)
        self._cell = cell

    def notice_release(self, event: pygame.Event) -> None:
        is_release = event.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP) or (event.type == PAD and not event.down)
        if is_release and _source(event) == self._held_by:
            self.lift()

    def use_mouse(self, event: pygame.Event, cell: Cell | None) -> bool:
        """`cell` is under the pointer. Returns whether the event pressed the pen down."""
        if cell is None:
            return False
        if event.type == pygame.MOUSEMOTION:
            self._move_to(cell)
        inks = {pygame.BUTTON_LEFT: self.symbol, pygame.BUTTON_RIGHT: self.sketch.floor}
        if event.type == pygame.MOUSEBUTTONDOWN and event.button in inks:
            self._cell = cell
            self._press(inks[event.button], _source(event))
            return True
        return False

    def use_key(self, event: pygame.Event) -> bool:
        """Returns whether it used the key. A fresh press against the board's edge is left to move the focus."""
        key = key_of(event)
        is_repeat = getattr(event, "repeated", False)
        if key in DIRECTIONS:
            x = self.cell[0] + DIRECTIONS[key][0]
            y = self.cell[1] + DIRECTIONS[key][1]
            if not (0 <= x < self.sketch.size.width and 0 <= y < self.sketch.size.height):
                return is_repeat or self._ink is not None
            self._move_to((x, y))
            return True
        if key in PAINTING_KEYS + ERASING_KEYS:
            if not is_repeat:
                self._press(self.symbol if key in PAINTING_KEYS else self.sketch.floor, _source(event))
            return True
        return False


def _source(event: pygame.Event) -> object:
    """The same for a press and its release."""
    if event.type == PAD:
        return event.name
    if event.type in (pygame.KEYDOWN, pygame.KEYUP):
        return "key", event.scancode
    return "button", event.button
