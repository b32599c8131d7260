"""Two windows share one settings file."""

import pygame
import pytest

from game.options.errors import UserError
from game.ui.input.preferences import Preferences, load_preferences

from driver import Person


def test_an_idle_window_does_not_put_the_old_settings_back():
    idle = Person()
    other = load_preferences()
    other.volume = 0.2
    other.window = (1500, 900)
    other.save()
    idle.window.close()
    assert load_preferences() == other


def test_the_changes_of_both_windows_last_and_no_key_does_two_things():
    first = load_preferences()
    second = load_preferences()
    first.name = "Ana"
    first.bind(0, "bomb", pygame.KSCAN_X)
    first.bind(0, "wait", pygame.KSCAN_Z)
    first.save()
    second.volume = 0.1
    second.bind(1, "bomb", pygame.KSCAN_X)
    second.save()
    first.save()
    stored = load_preferences()
    assert (stored.name, stored.volume) == ("Ana", 0.1)
    assert (stored.keys[0]["wait"], stored.keys[1]["bomb"]) == (pygame.KSCAN_Z, pygame.KSCAN_X)
    assert len({scancode for keys in stored.keys for scancode in keys.values()}) == 24


def test_a_file_that_was_spoilt_while_the_window_was_open_is_left_alone(saves):
    preferences = Preferences()
    preferences.save()
    (saves / "settings.json").write_text("{")
    preferences.volume = 0.1
    with pytest.raises(UserError, match=r"settings\.json"):
        preferences.save()
    assert (saves / "settings.json").read_text() == "{"
