import os

import pygame

from game.ui.toolkit.display import require_display

from driver import Person


def test_windows_is_asked_for_sizes_in_points_before_the_display_starts(monkeypatch):
    monkeypatch.delenv("SDL_WINDOWS_DPI_SCALING", raising=False)
    pygame.display.init()
    hints = []
    monkeypatch.setattr(pygame.display, "init", lambda: hints.append(os.environ.get("SDL_WINDOWS_DPI_SCALING")))
    require_display()
    assert hints == ["1"]


def test_the_window_fits_a_full_hd_display_at_200_percent(monkeypatch):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(960, 540)])
    window = Person().window
    assert window.native.size == window.native.minimum_size == (900, 480)
    window.close()
