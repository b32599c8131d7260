"""Checks that a window can be shown."""

import os

from game.options.errors import UserError


def require_pygame_ce() -> None:
    import pygame

    if not getattr(pygame, "IS_CE", False):
        raise UserError(
            "pygame has overwritten pygame-ce. Run: pip uninstall -y pygame pygame-ce && pip install pygame-ce"
        )


def require_display() -> None:
    require_pygame_ce()
    import pygame

    # Sizes are then in points, as on macOS, and the surface has the display's own pixels.
    os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")  # or an input method's list of candidates is hidden
    try:
        pygame.display.init()
        headless = pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ
    except pygame.error:
        headless = True
    if headless:
        raise UserError(
            "There is no display to open a window on. These work without one: train, resume, runs, bot, eval, "
            "check, tournament, sweep, study, bench, baseline show, report, export and merge, and replay --export."
        )
