"""Checks that a window can be shown."""

import os
from typing import TYPE_CHECKING

from game.options.errors import UserError

if TYPE_CHECKING:
    pass


def require_pygame_ce() -> None:
    import pygame

    if not getattr(pygame, "IS_CE", False):
        raise UserError(
            "pygame has overwritten pygame-ce. Run: pip uninstall -y pygame pygame-ce && pip install pygame-ce"
        )


def require_display() -> None:
    require_pygame_ce()
    import pygame

    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        pygame.display.init()
        blind = pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ
    except pygame.error:
        blind = True
    if blind:
        raise UserError(
            "There is no display to open a window on. These work without one: train, resume, runs, bot, eval, "
            "tournament, study, bench, baseline show, export and merge, and replay --export."
        )
