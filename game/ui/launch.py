"""Checks that a window can be shown, then shows it."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import TYPE_CHECKING

from game.ui.toolkit.display import require_display

if TYPE_CHECKING:
    from game.ui.toolkit.screen import Screen
    from game.ui.window import Services, Window


STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def _replay_screen(window: "Window", path: Path) -> "Screen":
    from game.session.replay import load_replay
    from game.ui.screens.replay_screen import ReplayScreen

    return ReplayScreen(window, load_replay(path))


@contextlib.contextmanager
def _deferring_signals(stop: Callable[[], None]) -> Iterator[None]:
    """A signal calls `stop`, and has its usual effect only afterwards, so that it cuts no turn or save in two.

    A second Ctrl-C is not deferred. Others are, as closing a terminal sends SIGHUP twice.
    """
    received: list[int] = []
    usual = {number: signal.getsignal(number) for number in STOP_SIGNALS}

    def defer(number: int, frame: FrameType | None) -> None:
        received.append(number)
        stop()
        if number == signal.SIGINT:
            signal.signal(number, usual[number])

    with contextlib.ExitStack() as restoring:
        for number, handler in usual.items():
            if handler not in (signal.SIG_IGN, None):
                signal.signal(number, defer)
                restoring.callback(signal.signal, number, handler)
        yield
    if received:
        signal.raise_signal(received[0])


def prepare_window(load_services: Callable[[], "Services"]) -> "Window":
    require_display()
    import pygame

    from game.ui.window import Window

    if pygame.display.get_driver() == "x11":  # a plain copy beats SDL's detour through OpenGL, by far without a GPU
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    sys.setswitchinterval(0.0005)  # so that background jobs give the frame its turn promptly
    return Window(load_services, _replay_screen)


def run_window(load_services: Callable[[], "Services"], first: Callable[["Window"], "Screen"] | None = None) -> None:
    """Shows Home at once. `first`, if given, is built in the background and laid over it."""
    window = prepare_window(load_services)
    from game.ui.screens.home import Home
    from game.ui.toolkit.dialogs import Waiting
    from game.ui.toolkit.jobs import in_background
    from game.ui.window import FRAME

    with _deferring_signals(window.stop), contextlib.closing(window):
        window.push(Home(window))
        window.draw()
        in_background(window.speaker.open)
        window.prepare(lambda: window.services.work_ahead(compile_now=first is None))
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
