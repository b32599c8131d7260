"""For a fresh process: runs the real command, presses keys in its window, and leaves when it has seen enough."""

import importlib
import os
import sys
import time
from collections.abc import Callable
from typing import Any

PATIENCE = 120  # seconds


def _press(key: str) -> None:
    import pygame

    scancode = getattr(pygame, f"KSCAN_{key.upper()}")
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.Event(kind, key=pygame.key.key_code(key), scancode=scancode, unicode="", mod=0))


def _after_each_draw(look: Callable[[Any], None], words: list[str]) -> None:
    from game.ui.window import Window

    draw = Window.draw
    deadline = time.perf_counter() + PATIENCE

    def draw_then_look(window: Window) -> None:
        draw(window)
        look(window.top)
        if time.perf_counter() > deadline:
            sys.exit(f"Still on {type(window.top).__name__}.")

    Window.draw = draw_then_look  # type: ignore[method-assign, assignment]
    importlib.import_module("main").main(words)  # which lies above this layer


def until_screen(name: str, key: str, *words: str) -> None:
    """`key`, if there is one, is pressed as soon as Home has been drawn."""
    keys = [key] if key else []

    def look(screen: Any) -> None:
        if type(screen).__name__ == name:
            os._exit(0)
        if keys:
            _press(keys.pop())

    _after_each_draw(look, list(words))


def until_learner_plays(pause: str) -> None:
    """Presses T on Home, then Enter after a pause. Prints the seconds from that to the first turn of step 0's game."""
    times: dict[str, float] = {}

    def look(screen: Any) -> None:
        where = type(screen).__name__
        now = time.perf_counter()
        if where == "Home" and screen.loaded and "t" not in times:
            times["t"] = now
            _press("t")
        elif where == "Train" and "enter" not in times and now >= times.setdefault("shown", now) + float(pause):
            times["enter"] = now
            _press("return")
        elif where == "Watch" and (game := screen.viewing.playback) and game.snapshot.steps == 0 and game.match.turn:
            print(now - times["enter"], flush=True)
            screen.run.ask("stop")
            while screen.run.is_locked():
                time.sleep(0.1)
            os._exit(0)

    _after_each_draw(look, [])
