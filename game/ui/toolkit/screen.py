"""What every screen has in common."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import pygame

from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Focus, Ui
from game.ui.toolkit.theme import ACCENT, BODY, GAP, MUTED, TITLE


class Command(NamedTuple):
    """Something a key does. The footer shows it and takes clicks, and a gamepad reaches it through a menu."""

    key: str  # as its keycap reads
    label: str
    run: Callable[[], object]


class ScreenStack(Protocol):
    """All that the toolkit needs of the window."""

    @property
    def top(self) -> "Screen": ...

    def push(self, screen: "Screen") -> None: ...

    def pop(self) -> None: ...

    def remove(self, screen: "Screen") -> None: ...


class Screen:
    window: ScreenStack
    accent = ACCENT
    animated = False  # whether anything moves in this frame
    redraw_every = 0.25  # seconds between whole drawings, while there are no events
    modal = False  # drawn over a dimmed picture of the screen below
    takes_text = False  # even while no text field has the focus
    back_button = "B"  # what does Esc's work on a gamepad

    def __init__(self, window: ScreenStack) -> None:
        self.window = window
        self.focus = Focus()

    def commands(self) -> list[Command]:
        return [Command("Esc", "Back", self.window.pop)]

    def take(self, event: pygame.Event) -> bool:
        """Sees each event first, and returns whether it used it."""
        return False

    def update(self, seconds: float) -> None:
        """Called each frame while it is the top screen."""

    def draw(self, ui: Ui, box: Box) -> None:
        raise NotImplementedError

    def draw_motion(self, ui: Ui) -> bool:
        """Draws only what moves, over the last frame, when nothing else has changed. Returns False if it cannot."""
        return False

    def opened(self) -> None:
        """It has been put on the stack."""

    def interrupt(self) -> None:
        """The window lost the focus, or a gamepad was pulled out."""

    def uncover(self) -> None:
        """The screen above it has closed."""

    def close(self) -> None:
        """It is leaving the stack."""


def header(canvas: Canvas, box: Box, title: str, detail: str = "", keep: float = 0) -> Box:
    """Cuts the title bar off the top of `box`. Returns the `keep` units at its right end."""
    bar = box.cut_top(36, GAP - 2)
    kept = bar.cut_right(keep, GAP)
    bar.cut_left(canvas.text(title, Box(bar.x, bar.y, min(bar.w, 380), bar.h), TITLE), 16)
    canvas.text(detail, Box(bar.x, bar.y + 2, bar.w, bar.h), BODY, MUTED)
    return kept
