"""Puts one frame together: the top screen over any that it dims, the footer, a message and the pointer."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pygame

from game.ui.toolkit import footer
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, Screen
from game.ui.toolkit.theme import BACK, MARGIN, TEXT


def _paint_screen(ui: Ui, screen: Screen) -> Box:
    """Returns the footer's box."""
    box = ui.canvas.box.inset(MARGIN, 0)
    box.cut_top(12)
    strip = box.cut_bottom(footer.HEIGHT)
    screen.draw(ui, box)
    return strip


def _paint_dimmed(canvas: Canvas, screen: Screen, device: str) -> None:
    _paint_screen(Ui(canvas, screen.focus, accent=screen.accent, calm=True, device=device), screen)
    canvas.surface.fill((95, 95, 105), special_flags=pygame.BLEND_MULT)


@dataclass
class FramePainter:
    more: Command  # opens the menu of commands
    toast: footer.Toast = field(default_factory=footer.Toast)
    own_pointer: bool = False  # the pointer was moved without the mouse, so the system shows none
    _is_covered: bool = False  # by either of those, when it was last painted

    def paint(self, ui: Ui, stack: Sequence[Screen]) -> None:
        canvas = ui.canvas
        top = stack[-1]
        canvas.begin_frame()
        self._is_covered = self.toast.showing or self.own_pointer
        if top.modal:
            below = next(screen for screen in reversed(stack) if not screen.modal)
            canvas.layer("below", None, canvas.box, BACK, lambda layer: _paint_dimmed(layer, below, ui.device))
        else:
            canvas.surface.fill(BACK)
        strip = _paint_screen(ui, top)
        footer.draw_footer(ui, strip, top, self.more)
        if self.toast.showing:
            self.toast.draw(canvas, Box(0, 0, canvas.box.w, strip.y - 8))
        if self.own_pointer:
            canvas.dot(ui.pointer, 5, BACK)
            canvas.dot(ui.pointer, 3.5, TEXT)

    def paint_motion(self, ui: Ui, top: Screen) -> bool:
        """Returns whether that was enough: the screen can do it, and nothing lies over it."""
        return not (self._is_covered or self.toast.showing) and top.draw_motion(ui)
