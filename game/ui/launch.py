"""Checks that a window can be shown, then shows it."""

import os
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from game.ui.toolkit.display import require_display

if TYPE_CHECKING:
    from game.ui.toolkit.screen import Screen
    from game.ui.window import Services, Window


def prepare_window(load_services: Callable[[], "Services"]) -> "Window":
    require_display()
    import pygame

    from game.ui.window import Window

    if pygame.display.get_driver() == "x11":  # a plain copy beats SDL's detour through OpenGL, by far without a GPU
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    sys.setswitchinterval(0.0005)  # so that background jobs give the frame its turn promptly
    return Window(load_services)


def run_window(load_services: Callable[[], "Services"], first: Callable[["Window"], "Screen"] | None = None) -> None:
    """Shows Home at once. `first`, if given, is built in the background and laid over it."""
    window = prepare_window(load_services)
    from game.ui.screens.home import Home
    from game.ui.toolkit.dialogs import Waiting
    from game.ui.toolkit.jobs import in_background
    from game.ui.window import FRAME

    try:
        window.push(Home(window))
        window.draw()
        in_background(window.speaker.open)
        if first:
            # A mistake on the command line ends the command, where one made in the window would only be shown.
            job = window.prepare(lambda: first(window))
            window.push(Waiting(window, "Getting ready", job, window.push))
            while window.running and not job.done():
                window.frame(FRAME)
                time.sleep(FRAME)
            if job.done():
                job.result()
        window.run()
    finally:
        window.close()
